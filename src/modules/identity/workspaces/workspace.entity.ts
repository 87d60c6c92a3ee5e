import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('workspaces')
export class WorkspaceEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') slug!: string;
  @Column('text') name!: string;
  @Column('boolean') peopleDecide!: boolean;
  @Column('text', { array: true }) requiredChecks!: string[];
  @Column('integer', { nullable: true }) maxMapsPerPerson!: number | null;
  @Column('bigint', { nullable: true }) monthlyModelTokens!: number | null;
  @Column('boolean') usesServerModel!: boolean;
  @TimeColumn() createdAt!: string;
}
