import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TimeColumn } from '../../../platform/index.js';
import type { MapShape } from '../layout/index.js';
import type { Coloring, LinkStyle, SharedRole } from './boards.dto.js';

@Entity('boards')
export class BoardEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('bigint') seq!: number;
  @Column('uuid') workspaceId!: string;
  @Column('uuid') ownerId!: string;
  @Column('uuid') parentBoardId!: string | null;
  @Column('text') name!: string;
  @Column('text') metaDescription!: string | null;
  @Column('boolean') pinned!: boolean;
  @Column('text') shape!: MapShape;
  @Column('boolean') keepsArranged!: boolean;
  @Column('text') coloring!: Coloring;
  @Column('text') linkStyle!: LinkStyle;
  @Column('text') workspaceRole!: SharedRole | null;
  @Column('integer') version!: number;
  @TimeColumn() createdAt!: string;
  @TimeColumn() updatedAt!: string;
}
