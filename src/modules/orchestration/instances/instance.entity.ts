import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('instances')
export class InstanceEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('bigint') seq!: number;
  @Column('uuid') workspaceId!: string;
  @Column('text') orchestration!: string;
  @Column('text') state!: string;
  @Column('text') status!: string;
  @Column('text', { nullable: true }) subject!: string | null;
  @Column('text') branch!: string;
  @Column('uuid', { nullable: true }) run!: string | null;
  @Column('text', { nullable: true }) reason!: string | null;
  @Column('jsonb') visits!: object;
  @Column('uuid') startedBy!: string;
  @TimeColumn() createdAt!: string;
  @TimeColumn() updatedAt!: string;
  @Column('jsonb', { nullable: true }) mergesAs!: object | null;
}

@OutsideHistory()
@Entity('instance_steps')
export class InstanceStepEntity {
  @PrimaryColumn('uuid') instanceId!: string;
  @PrimaryColumn('bigint') seq!: number;
  @Column('text') event!: string;
  @Column('text', { nullable: true }) signal!: string | null;
  @Column('text', { nullable: true }) message!: string | null;
  @Column('text') state!: string;
  @Column('text') status!: string;
  @Column('uuid', { nullable: true }) run!: string | null;
  @Column('uuid') userId!: string;
  @TimeColumn() at!: string;
}
