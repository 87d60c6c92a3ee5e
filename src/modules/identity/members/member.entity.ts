import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Role } from '../../../core/index.js';

@Entity('members')
export class MemberEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('uuid') userId!: string;
  /** Kept for each workspace, so that one workspace's admin cannot name a person in another. */
  @Column('text') name!: string;
  @Column('text') role!: Role;
}
