import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Actor } from '../../../core/index.js';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';
import type { StoredFlow } from '../flows/flows.dto.js';
import type { RunStatus } from './runs.dto.js';

/** A run outlives its flow and its instance, because nodes cite it as their provenance. */
@OutsideHistory()
@Entity('runs')
export class RunEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('bigint') seq!: number;
  @Column('uuid') workspaceId!: string;
  /** The flow as it was when the run was briefed. */
  @Column('jsonb') flow!: StoredFlow;
  /** Who took it. A lapse is handled in their name. */
  @Column('jsonb') holder!: Actor;
  @Column('text') status!: RunStatus;
  @Column('text') branch!: string;
  @Column('text', { nullable: true }) workItem!: string | null;
  @Column('uuid', { nullable: true }) instance!: string | null;
  @Column('text', { nullable: true }) message!: string | null;
  @Column('text', { nullable: true }) commit!: string | null;
  @Column('integer') leaseSeconds!: number;
  @TimeColumn() expiresAt!: string;
  @TimeColumn() startedAt!: string;
  @TimeColumn({ nullable: true }) finishedAt!: string | null;
}

@OutsideHistory()
@Entity('run_stages')
export class RunStageEntity {
  @PrimaryColumn('uuid') runId!: string;
  @PrimaryColumn('bigint') seq!: number;
  @Column('text') stage!: string;
  @Column('text') message!: string;
  @TimeColumn() at!: string;
}

@OutsideHistory()
@Entity('run_nodes')
export class RunNodeEntity {
  @PrimaryColumn('uuid') runId!: string;
  @PrimaryColumn('text') key!: string;
  @Column('bigint') seq!: number;
}
