import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TimeColumn } from '../../../platform/index.js';
import type { BlockVariant } from './blocks.dto.js';

/** A column of style is null unless it was sent. */
@Entity('blocks')
export class BlockEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') boardId!: string;
  /** Siblings read in the order of their ranks. */
  @Column('integer') rank!: number;
  @Column('text') title!: string;
  @Column('text', { nullable: true }) metaDescription!: string | null;
  @Column('text') content!: string;
  /** The size that was asked for, which is null while the text decides. */
  @Column('integer', { nullable: true }) chosenWidth!: number | null;
  @Column('integer', { nullable: true }) chosenHeight!: number | null;
  @Column('integer', { nullable: true }) maxHeight!: number | null;
  @Column('text', { nullable: true }) color!: string | null;
  @Column('text', { nullable: true }) colorLight!: string | null;
  @Column('text', { nullable: true }) colorDark!: string | null;
  @Column('text', { nullable: true }) bgColor!: string | null;
  @Column('text', { nullable: true }) bgColorLight!: string | null;
  @Column('text', { nullable: true }) bgColorDark!: string | null;
  @Column('text', { nullable: true }) blockVariant!: BlockVariant | null;
  @Column('boolean', { nullable: true }) styleInherited!: boolean | null;
  @Column('boolean', { nullable: true }) isActive!: boolean | null;
  @Column('boolean', { nullable: true }) isTextExpanded!: boolean | null;
  @Column('uuid', { nullable: true }) linkedBoardId!: string | null;
  @Column('integer') version!: number;
  @TimeColumn() createdAt!: string;
  @TimeColumn() updatedAt!: string;
}

/** Frames have a table of their own, because arranging rewrites thousands and narrow rows make that three times as fast. */
@Entity('block_frames')
export class BlockFrameEntity {
  @PrimaryColumn('uuid') blockId!: string;
  @Column('float8') x!: number;
  @Column('float8') y!: number;
  @Column('integer') width!: number;
  @Column('integer') height!: number;
}
