import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TimeColumn } from '../../../platform/index.js';
import type { SharedRole } from '../maps/boards.dto.js';

@Entity('board_members')
export class BoardMemberEntity {
  @PrimaryColumn('uuid') boardId!: string;
  @PrimaryColumn('uuid') userId!: string;
  @Column('text') role!: SharedRole;
  /** They see the map's past from this time on. */
  @TimeColumn() since!: string;
}
