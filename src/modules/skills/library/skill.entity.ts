import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';
import type { SkillAgent, SkillKind, SkillMeta } from './skills.dto.js';

@OutsideHistory()
@Entity('skills')
export class SkillEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('uuid') ownerId!: string;
  @Column('text') slug!: string;
  @Column('text') kind!: SkillKind;
  @Column('text') title!: string;
  @Column('text') body!: string;
  @Column('jsonb', { nullable: true }) meta!: SkillMeta | null;
  /** It is null for a skill that every worker follows. */
  @Column('text', { array: true, nullable: true }) agents!: SkillAgent[] | null;
  @Column('integer') version!: number;
  @TimeColumn() createdAt!: string;
  @TimeColumn() updatedAt!: string;
}

@Entity('skill_boards')
export class SkillBoardEntity {
  @PrimaryColumn('uuid') skillId!: string;
  @PrimaryColumn('uuid') boardId!: string;
}
