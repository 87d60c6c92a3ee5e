import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TimeColumn } from '../../../platform/index.js';

@Entity('workspaces')
export class WorkspaceEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') slug!: string;
  @Column('text') name!: string;
  @Column('boolean') peopleDecide!: boolean;
  @Column('integer') maxMapsPerPerson!: number | null;
  @Column('bigint') monthlyModelTokens!: number | null;
  @TimeColumn() createdAt!: string;
}
