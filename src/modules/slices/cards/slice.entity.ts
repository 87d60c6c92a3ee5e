import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TimeColumn } from '../../../platform/index.js';

@Entity('slices')
export class SliceEntity {
  @PrimaryColumn('integer') id!: number;
  @Column('uuid') workspaceId!: string;
  @Column('integer') number!: number;
  @Column('integer', { nullable: true }) areaId!: number | null;
  @Column({ type: 'integer', insert: false, update: false }) lane!: number;
  @Column('text') rank!: string;
  @Column('text') title!: string;
  @Column('text') spec!: string;
  @Column('text') constraints!: string;
  @Column('text') doneWhen!: string;
  @Column('text') evidence!: string;
  @Column('boolean') evidenceOutdated!: boolean;
  @TimeColumn({ nullable: true }) verifiedAt!: string | null;
  @Column('text') status!: string;
  @Column({ type: 'text', insert: false, update: false }) stage!: string;
  @Column('text', { array: true }) tags!: string[];
  @Column('uuid', { nullable: true }) assigneeId!: string | null;
  @Column('text', { nullable: true }) externalKey!: string | null;
  @Column('integer') version!: number;
  @Column('uuid') creatorId!: string;
  @TimeColumn() createdAt!: string;
  @TimeColumn() updatedAt!: string;
  @TimeColumn({ nullable: true }) closedAt!: string | null;
}
