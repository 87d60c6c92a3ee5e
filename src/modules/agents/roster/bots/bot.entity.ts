import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../../platform/index.js';

/** A bot's name, person and map are those of its key. */
@OutsideHistory()
@Entity('bots')
export class BotEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') keyId!: string;
  @Column('bigint') telegramId!: number;
  @Column('text') username!: string;
  /** It is erased once the key is revoked or the map is deleted. */
  @Column('text', { nullable: true }) sealedToken!: string | null;
  @Column('text', { nullable: true }) codeHash!: string | null;
  @TimeColumn({ nullable: true }) codeExpiresAt!: string | null;
  /** It has the Telegram account behind each wrong guess at the current pairing code. */
  @Column('bigint', { array: true }) wrongGuesses!: number[];
  @Column('bigint', { nullable: true }) accountId!: number | null;
  @Column('text', { nullable: true }) accountName!: string | null;
}

/** Records which server process polls a bot, and how far it has read. */
@OutsideHistory()
@Entity('bot_leases')
export class BotLeaseEntity {
  @PrimaryColumn('uuid') botId!: string;
  @Column('uuid', { nullable: true }) holder!: string | null;
  @TimeColumn() leasedUntil!: string;
  @Column('text') state!: 'starting' | 'polling' | 'retrying';
  @Column('bigint', { nullable: true }) nextUpdate!: number | null;
  @TimeColumn({ nullable: true }) lastUpdateAt!: string | null;
  @Column('text', { nullable: true }) lastProblem!: string | null;
  @TimeColumn({ nullable: true }) lastProblemAt!: string | null;
}
