import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TimeColumn } from '../../../platform/index.js';
import type { QuestionStatus } from './questions.dto.js';

@Entity('slice_questions')
export class QuestionEntity {
  @PrimaryColumn('integer') id!: number;
  @Column('uuid') workspaceId!: string;
  @Column('integer') sliceId!: number;
  @Column('text') question!: string;
  @Column('text', { array: true }) options!: string[];
  @Column('uuid') toId!: string;
  @Column('uuid') askerId!: string;
  @Column('uuid') askerKeyId!: string;
  @TimeColumn() askedAt!: string;
  /** That a question has lapsed follows from its card, so no way of closing or reopening a card can miss it. */
  @Column('text') status!: Exclude<QuestionStatus, 'lapsed'>;
  @Column('text', { nullable: true }) answer!: string | null;
  @Column('integer', { nullable: true }) decisionId!: number | null;
  /** Who answered or withdrew it. */
  @Column('uuid', { nullable: true }) closerId!: string | null;
  @Column('uuid', { nullable: true }) closerKeyId!: string | null;
  @TimeColumn({ nullable: true }) closedAt!: string | null;
}
