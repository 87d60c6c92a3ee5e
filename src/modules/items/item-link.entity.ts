import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { ItemKind } from '../../core/index.js';

@Entity('item_links')
export class ItemLinkEntity {
  @Column('uuid') workspaceId!: string;
  @Column('text') fromKind!: ItemKind;
  @Column('text') fromRef!: string;
  @Column('text') relation!: string;
  @Column('text') toKind!: ItemKind;
  @Column('text') toRef!: string;
  @PrimaryColumn('uuid') id!: string;
  @Column('bigint') seq!: number;
}
