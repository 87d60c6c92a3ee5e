import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TimeColumn } from '../../../platform/index.js';
import type { MapShape } from '../../../shared/layout/index.js';
import type { Coloring, LinkStyle, SharedRole } from './boards.dto.js';

@Entity('boards')
export class BoardEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('bigint') seq!: number;
  @Column('uuid') workspaceId!: string;
  @Column('uuid') ownerId!: string;
  @Column('uuid', { nullable: true }) parentBoardId!: string | null;
  @Column('text') name!: string;
  @Column('text', { nullable: true }) metaDescription!: string | null;
  @Column('boolean') pinned!: boolean;
  @Column('text') shape!: MapShape;
  @Column('boolean') keepsArranged!: boolean;
  @Column('text') coloring!: Coloring;
  @Column('text') linkStyle!: LinkStyle;
  @Column('text', { nullable: true }) workspaceRole!: SharedRole | null;
  /** When the map was last opened to the workspace. It means nothing while the map is closed. */
  @TimeColumn() sharedSince!: string;
  /** An owner who was handed the map sees its past from this time on. It is null for the one who made the map. */
  @TimeColumn({ nullable: true }) ownedSince!: string | null;
  @Column('integer') version!: number;
  @TimeColumn() createdAt!: string;
  @TimeColumn() updatedAt!: string;
}
