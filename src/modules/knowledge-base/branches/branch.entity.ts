import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TimeColumn } from '../../../platform/index.js';
import type { BranchStatus } from './branches.dto.js';

@Entity('kb_branches')
export class BranchEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') id!: string;
  @Column('bigint') seq!: number;
  @Column('text') name!: string;
  @Column('text') description!: string;
  @Column('text') status!: BranchStatus;
  @Column('text') workItem!: string | null;
  @Column('text') gitBranch!: string | null;
  @Column('uuid') openedBy!: string;
  @Column('text') announcedConflicts!: string | null;
  @TimeColumn() createdAt!: string;
  @TimeColumn() closedAt!: string | null;
}
