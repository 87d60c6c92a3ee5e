import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';
import type { ChatMessage, ShownPiece } from './chat.dto.js';

@OutsideHistory()
@Entity('kb_chats')
export class ChatEntity {
  @PrimaryColumn('text') code!: string;
  @Column('uuid') workspaceId!: string;
  @Column('bigint') seq!: number;
  @Column('text') title!: string;
  @Column('text', { nullable: true }) node!: string | null;
  /** It is null on main, which has no row among the branches. */
  @Column('text', { nullable: true }) branch!: string | null;
  /** The number of the last message that a host has been given. */
  @Column('integer') delivered!: number;
  @Column('uuid') openedBy!: string;
  @TimeColumn() createdAt!: string;
}

@OutsideHistory()
@Entity('kb_chat_messages')
export class ChatMessageEntity {
  @PrimaryColumn('text') chat!: string;
  @PrimaryColumn('integer') seq!: number;
  @Column('text') side!: ChatMessage['from'];
  @Column('text') text!: string;
  @Column('jsonb') show!: ShownPiece[];
  @Column('uuid') userId!: string;
  @TimeColumn() at!: string;
}

/** A chat has a row here while a host is present. */
@OutsideHistory()
@Entity('kb_chat_hosts')
export class ChatHostEntity {
  @PrimaryColumn('text') chat!: string;
  @TimeColumn() lapsesAt!: string;
}
