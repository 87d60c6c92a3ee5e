import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { FieldValues } from '../../core/index.js';
import { OutsideHistory, TimeColumn } from '../../platform/index.js';

/** What one caller last read of one card, block or node. */
@Entity('readings')
@OutsideHistory()
export class ReadingEntity {
  @PrimaryColumn('text') caller!: string;
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') item!: string;
  /** The value of each field that was shown. A key such as `content#1.2` holds a part, until the whole is read. */
  @Column('jsonb') seen!: FieldValues;
  @TimeColumn() readAt!: string;
}
