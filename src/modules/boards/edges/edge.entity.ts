import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Direction, EdgeKind } from './edges.dto.js';

/** A solid link (`default`) makes its source the parent of its target. The tree is stored nowhere else. */
@Entity('edges')
export class EdgeEntity {
  @PrimaryColumn('uuid') id!: string;
  /** It orders links by age, and no reply shows it. */
  @Column('bigint', { select: false }) seq?: number;
  @Column('uuid') boardId!: string;
  @Column('uuid') source!: string;
  @Column('uuid') target!: string;
  @Column('text') kind!: EdgeKind;
  @Column('text', { nullable: true }) label!: string | null;
  @Column('text', { nullable: true }) color!: string | null;
  @Column('text', { nullable: true }) direction!: Direction | null;
  @Column('float8', { nullable: true }) weight!: number | null;
}

export const LOOK_FIELDS = ['label', 'color', 'direction', 'weight'] as const;

/** The columns that a change may set. */
export const LINK_FIELDS = ['source', 'target', 'kind', ...LOOK_FIELDS] as const;
