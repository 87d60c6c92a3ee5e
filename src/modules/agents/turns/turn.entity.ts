import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('turns')
export class TurnEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('bigint') seq!: number;
  @Column('uuid') boardId!: string;
  @Column('uuid', { nullable: true }) branchId!: string | null;
  @Column('uuid') keyId!: string;
  @Column('text') agent!: string;
  @Column('text') task!: string;
  @Column('text', { nullable: true }) outcome!: string | null;
  @Column('integer') tokens!: number;
  @TimeColumn() aliveUntil!: string;
  @TimeColumn() startedAt!: string;
  @TimeColumn({ nullable: true }) endedAt!: string | null;
}

@OutsideHistory()
@Entity('turn_messages')
export class TurnMessageEntity {
  @PrimaryColumn('uuid') turnId!: string;
  @PrimaryColumn('bigint') seq!: number;
  @Column('text') kind!: string;
  @Column('text') text!: string;
}
