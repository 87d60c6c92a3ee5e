import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Role } from '../../../core/index.js';
import { OutsideHistory, TimeColumn, type Ending } from '../../../platform/index.js';

/** Triggers add these. Nothing is a foreign key, since an ending outlasts what it names. */
@OutsideHistory()
@Entity('access_endings')
export class EndingEntity implements Ending {
  @PrimaryColumn('uuid') id!: string;
  @Column('bigint') seq!: number;
  @Column('text') kind!: Ending['kind'];
  @Column('uuid', { nullable: true }) workspaceId!: string | null;
  @Column('uuid', { nullable: true }) userId!: string | null;
  @Column('uuid', { nullable: true }) itemId!: string | null;
  @Column('text', { nullable: true }) role!: Role | null;
  @TimeColumn() at!: string;
  @Column('bigint') transactionId!: number;
}

/** A restore leaves a row here, and the first start after it takes that away. */
@OutsideHistory()
@Entity('unfinished_restores')
export class UnfinishedRestoreEntity {
  @PrimaryColumn('uuid') id!: string;
}
