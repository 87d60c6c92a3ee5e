import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('runs')
export class RunEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('bigint') seq!: number;
  @Column('uuid') workspaceId!: string;
  @Column('jsonb') flow!: object;
  @Column('jsonb') holder!: object;
  @Column('text') status!: string;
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
