import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Direction, EdgeKind } from './edges.dto.js';

@Entity('edges')
export class EdgeEntity {
  @PrimaryColumn('uuid') id!: string;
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

export const EDGE_COLUMNS = 'id, board_id, source, target, kind, label, color, direction, weight';
