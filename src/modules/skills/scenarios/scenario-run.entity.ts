import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('scenario_runs')
export class ScenarioRunEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('bigint') seq!: number;
  @Column('uuid') boardId!: string;
  @Column('uuid', { nullable: true }) scenarioId!: string | null;
  @Column('text') slug!: string;
  @Column('text') title!: string;
  @Column('text') protocol!: string;
  @Column('text', { array: true }) checklist!: string[];
  @Column('text', { array: true }) uses!: string[];
  @Column('jsonb') collected!: object;
  @Column('integer') step!: number;
  @TimeColumn() startedAt!: string;
  @TimeColumn({ nullable: true }) finishedAt!: string | null;
}
