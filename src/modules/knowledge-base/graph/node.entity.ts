import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TimeColumn } from '../../../platform/index.js';
import { type Content, type Snapshot } from '../content/content.js';

@Entity('kb_nodes')
export class NodeEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') key!: string;
  @PrimaryColumn('text') branch!: string;
  @Column('text') source!: string;
  @Column('text') kind!: string;
  @Column('text') id!: string;
  @Column('text') title!: string;
  @Column('text', { nullable: true }) uri!: string | null;
  @Column('jsonb', { nullable: true }) content!: Content | null;
  @Column('jsonb') details!: Record<string, unknown>;
  @Column('text', { nullable: true }) state!: string | null;
  @Column('boolean') deleted!: boolean;
  @Column('jsonb', { nullable: true }) base!: Snapshot | null;
  @Column('text') searchText!: string;
  @Column('integer') version!: number;
  @TimeColumn() updatedAt!: string;
}
