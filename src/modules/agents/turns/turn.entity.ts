import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TimeColumn } from '../../../platform/index.js';
import type { Outcome, TurnMessage } from './turns.dto.js';

@Entity('turns')
export class TurnEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('bigint') seq!: number;
  @Column('uuid') boardId!: string;
  /** It is not a foreign key: a branch's chat must not become the whole map's when its top block is deleted. */
  @Column('uuid', { nullable: true }) branchId!: string | null;
  @Column('uuid') keyId!: string;
  @Column('text') agent!: string;
  @Column('text') task!: string;
  @Column('text', { nullable: true }) outcome!: Outcome | null;
  /** The map's owner has asked it to stop. Its process ends it, since only that knows when its last call is over. */
  @Column('boolean') stopping!: boolean;
  @Column('integer') tokens!: number;
  /** A turn with no outcome holds its place until then. Its process keeps extending it. */
  @TimeColumn() aliveUntil!: string;
  @TimeColumn() startedAt!: string;
  @TimeColumn({ nullable: true }) endedAt!: string | null;
}

@Entity('turn_messages')
export class TurnMessageEntity {
  @PrimaryColumn('uuid') turnId!: string;
  @PrimaryColumn('bigint') seq!: number;
  @Column('text') kind!: TurnMessage['kind'];
  @Column('text') text!: string;
}
