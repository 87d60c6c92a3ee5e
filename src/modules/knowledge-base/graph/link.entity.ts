import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Details } from './node.entity.js';

/** A branch's link stands in for main's link in the same slot. */
@Entity('kb_links')
export class LinkEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  /** This is a hash of `slotOf`, because two long keys together are more than an index entry can hold. */
  @PrimaryColumn('uuid') slot!: string;
  @PrimaryColumn('text') branch!: string;
  @Column('text') src!: string;
  @Column('text') relation!: string;
  @Column('text') dst!: string;
  @Column('jsonb') details!: Details;
  /** In a branch, this marks a tombstone, which hides main's link from `src`. */
  @Column('boolean') deleted!: boolean;
  /** In a branch, this is the `src` of the link that main had in the slot when the branch first filled it. */
  @Column('text', { nullable: true }) baseSrc!: string | null;
}
