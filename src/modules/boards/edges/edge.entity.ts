import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Direction, EdgeKind } from './edges.dto.js';

@Entity('edges')
export class EdgeEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') boardId!: string;
  @Column('uuid') source!: string;
  @Column('uuid') target!: string;
  @Column('text') kind!: EdgeKind;
  @Column('text') label!: string | null;
  @Column('text') color!: string | null;
  @Column('text') direction!: Direction | null;
  @Column('float8') weight!: number | null;
}

export const EDGE_COLUMNS = 'id, board_id, source, target, kind, label, color, direction, weight';
