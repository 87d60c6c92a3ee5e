import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';
import type { FeedEvent } from '../feed/feed.dto.js';
import type { DeliveryAttempt, DeliveryStatus } from './webhooks.dto.js';

@OutsideHistory()
@Entity('webhooks')
export class WebhookEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('text') url!: string;
  @Column('text', { nullable: true }) description!: string | null;
  @Column('text', { array: true }) types!: string[];
  @Column('boolean') enabled!: boolean;
  /** It is stored unhashed, because signing needs it. */
  @Column('text') secret!: string;
  @Column('uuid') createdBy!: string;
  @TimeColumn() createdAt!: string;
}

@OutsideHistory()
@Entity('webhook_deliveries')
export class DeliveryEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') webhookId!: string;
  @Column('bigint') eventSeq!: number;
  @Column('json') event!: FeedEvent;
  @Column('text') status!: DeliveryStatus;
  /** It rises with each redelivery, which ends the retries of the round before. */
  @Column('integer') round!: number;
  @Column('jsonb') attempts!: DeliveryAttempt[];
  @TimeColumn() createdAt!: string;
}
