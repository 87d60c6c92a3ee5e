import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('slice_claims')
export class ClaimEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('integer') sliceId!: number;
  @Column('uuid') keyId!: string;
  @Column('boolean') isRun!: boolean;
  @Column('integer') leaseSeconds!: number;
  @TimeColumn() expiresAt!: string;
}
