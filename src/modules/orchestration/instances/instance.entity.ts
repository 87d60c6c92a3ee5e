import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Actor } from '../../../core/index.js';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';
import type { InstanceStatus, InstanceWait, Step } from './instances.dto.js';

@OutsideHistory()
@Entity('instances')
export class InstanceEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('bigint') seq!: number;
  @Column('uuid') workspaceId!: string;
  @Column('text') orchestration!: string;
  @Column('text') state!: string;
  @Column('text') status!: InstanceStatus;
  /** A work item's key. It is no foreign key, since the item may belong to another module. */
  @Column('text', { nullable: true }) subject!: string | null;
  @Column('text') branch!: string;
  @Column('uuid', { nullable: true }) run!: string | null;
  @Column('text', { nullable: true }) reason!: string | null;
  /** How often it has entered each state, as pairs: a state may be called anything, even "constructor". */
  @Column('jsonb') visits!: [state: string, times: number][];
  @Column('uuid') startedBy!: string;
  @TimeColumn() createdAt!: string;
  @TimeColumn() updatedAt!: string;
  @Column('text', { nullable: true }) awaits!: InstanceWait | null;
  /** Whether it is past building: from then on, a card's evidence does not keep the card from its runs. */
  @Column('boolean') isBuilt!: boolean;
  /** In whose name it moves when its work or its branch has changed. */
  @Column('jsonb', { nullable: true }) movedBy!: Actor | null;
}

/** An instance as it is about to be saved. */
export type InstanceDraft = Omit<InstanceEntity, 'seq' | 'workspaceId' | 'createdAt' | 'updatedAt' | 'movedBy'>;

/** How an instance is left in a state. */
export type Standing = Pick<InstanceEntity, 'status' | 'awaits' | 'reason'>;

@OutsideHistory()
@Entity('instance_steps')
export class InstanceStepEntity {
  @PrimaryColumn('uuid') instanceId!: string;
  @PrimaryColumn('bigint') seq!: number;
  @Column('text') event!: Step['event'];
  @Column('text', { nullable: true }) signal!: string | null;
  @Column('text', { nullable: true }) message!: string | null;
  @Column('uuid', { nullable: true }) run!: string | null;
  @Column('text') state!: string;
  @Column('text') status!: InstanceStatus;
  @Column('uuid') userId!: string;
  @TimeColumn() at!: string;
}

/** What made an instance move. */
export type StepCause = Pick<Step, 'event' | 'signal' | 'message' | 'run'>;
