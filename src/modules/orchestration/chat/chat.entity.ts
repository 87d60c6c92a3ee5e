import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('kb_chats')
export class ChatEntity {
  @PrimaryColumn('text') code!: string;
  @Column('uuid') workspaceId!: string;
  @Column('bigint') seq!: number;
  @Column('text') title!: string;
  @Column('text', { nullable: true }) node!: string | null;
  @Column('text', { nullable: true }) branch!: string | null;
  @Column('integer') delivered!: number;
  @Column('uuid') openedBy!: string;
  @TimeColumn() createdAt!: string;
}

@OutsideHistory()
@Entity('kb_chat_messages')
export class ChatMessageEntity {
  @PrimaryColumn('text') chat!: string;
  @PrimaryColumn('integer') seq!: number;
  @Column('text') side!: string;
  @Column('text') text!: string;
  @Column('jsonb') show!: object;
  @Column('uuid') userId!: string;
  @TimeColumn() at!: string;
}

@OutsideHistory()
@Entity('kb_chat_hosts')
export class ChatHostEntity {
  @PrimaryColumn('text') chat!: string;
  @TimeColumn() lapsesAt!: string;
}
