import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Role } from '../../../core/index.js';
import { OutsideHistory, TimeColumn, type Ending } from '../../../platform/index.js';

/** Triggers add these, apart from those of spent tokens. Nothing is a foreign key, since an ending outlasts what it names. */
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
  @Column('uuid', { nullable: true }) endedBy!: string | null;
  @TimeColumn() at!: string;
  @Column('bigint') transactionId!: number;
}

/** A store that was restored has one row. */
@OutsideHistory()
@Entity('last_restore')
export class LastRestoreEntity {
  @PrimaryColumn('uuid') id!: string;
  @TimeColumn() at!: string;
  /** Those of the data folder's endings that the archive lacked. */
  @Column('jsonb') endings!: Ending[];
}
