import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('notifications')
export class NotificationEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('uuid') userId!: string;
  @Column('bigint') eventSeq!: number;
  @Column('text') type!: string;
  @Column('text') subject!: string;
  @Column('text') line!: string;
  @Column('text', { nullable: true }) detail!: string | null;
  /** A page of the web app, within the workspace. */
  @Column('text') path!: string;
  /** The time of its event. */
  @TimeColumn() createdAt!: string;
  @TimeColumn({ nullable: true }) readAt!: string | null;
}
