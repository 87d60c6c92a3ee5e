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
  @Column('text') path!: string;
  @TimeColumn() createdAt!: string;
  @TimeColumn({ nullable: true }) readAt!: string | null;
}
