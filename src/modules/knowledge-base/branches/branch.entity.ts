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
  /** This is a key and not a foreign key, since the item may belong to another module. */
  @Column('text', { nullable: true }) workItem!: string | null;
  @Column('text', { nullable: true }) gitBranch!: string | null;
  @Column('uuid') openedBy!: string;
  @TimeColumn() createdAt!: string;
  @TimeColumn({ nullable: true }) closedAt!: string | null;
  /** This is a hash of the conflicts that its opener was last told of, so that trying the same merge again is not news. */
  @Column('text', { nullable: true }) announcedConflicts!: string | null;
}

@Entity('kb_commits')
export class CommitEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') branch!: string;
  @PrimaryColumn('text') commit!: string;
  @Column('bigint') seq!: number;
  @Column('text') message!: string;
  @TimeColumn() at!: string;
}
