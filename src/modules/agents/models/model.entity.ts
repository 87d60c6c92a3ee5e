import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('model_choices')
export class ModelChoiceEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('uuid') userId!: string;
  @Column('uuid', { nullable: true }) keyId!: string | null;
  @Column('text') provider!: string;
  @Column('text') model!: string;
  @Column('text', { nullable: true }) url!: string | null;
  @Column('text', { nullable: true }) sealedSecret!: string | null;
  @TimeColumn() updatedAt!: string;
}

@OutsideHistory()
@Entity('model_usage')
export class ModelUsageEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') month!: string;
  @Column('bigint') tokens!: number;
}
