import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

/** What a caller's dry run of an undo showed, until the real undo follows. */
@OutsideHistory()
@Entity('undo_dry_runs')
export class DryRunEntity {
  /** A hash of the caller and of the changes that it named. */
  @PrimaryColumn('text') id!: string;
  @Column('text') plan!: string;
  @TimeColumn() at!: string;
}
