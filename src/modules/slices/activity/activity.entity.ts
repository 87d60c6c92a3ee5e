import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TimeColumn } from '../../../platform/index.js';
import type { ActivityKind } from './activity.dto.js';

@Entity('slice_activity')
export class ActivityEntity {
  @PrimaryColumn('integer') id!: number;
  @Column('integer') sliceId!: number;
  @Column('text') kind!: ActivityKind;
  @Column('text') body!: string;
  @Column('uuid') authorId!: string;
  /** Null on an old entry whose change was no longer in history at the upgrade. */
  @Column('uuid', { nullable: true }) keyId!: string | null;
  @Column('boolean') byAssistant!: boolean;
  @TimeColumn() at!: string;
}
