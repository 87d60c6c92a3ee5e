import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TimeColumn } from '../../../platform/index.js';
import type { Answers } from './scenarios.dto.js';

/** A run copies its protocol and checklist, so that neither an edit nor an upgrade changes an interview halfway. */
@Entity('scenario_runs')
export class ScenarioRunEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('bigint') seq!: number;
  @Column('uuid') boardId!: string;
  /** It is null for a scenario of the catalog. */
  @Column('uuid', { nullable: true }) scenarioId!: string | null;
  @Column('text') slug!: string;
  @Column('text') title!: string;
  @Column('text') protocol!: string;
  @Column('text', { array: true }) checklist!: string[];
  @Column('text', { array: true }) uses!: string[];
  @Column('jsonb') collected!: Answers;
  @Column('integer') step!: number;
  @TimeColumn() startedAt!: string;
  @TimeColumn({ nullable: true }) finishedAt!: string | null;
}
