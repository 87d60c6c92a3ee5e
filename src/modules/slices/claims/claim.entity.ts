import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

/** A lease is not something for an undo to bring back. */
@OutsideHistory()
@Entity('slice_claims')
export class ClaimEntity {
  /** The token that its holder sends. A run's hold has the run's id. */
  @PrimaryColumn('uuid') id!: string;
  @Column('integer') sliceId!: number;
  @Column('uuid') keyId!: string;
  @Column('boolean') isRun!: boolean;
  @Column('integer') leaseSeconds!: number;
  @TimeColumn() expiresAt!: string;
}
