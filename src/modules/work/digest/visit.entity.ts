import { Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('visits')
export class VisitEntity {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('uuid') userId!: string;
  @TimeColumn() seenAt!: string;
  /** When the visit before that one ended. */
  @TimeColumn({ nullable: true }) previousAt!: string | null;
}
