import { Column, Entity, PrimaryColumn } from 'typeorm';
import { OutsideHistory, TimeColumn } from '../../../platform/index.js';

@OutsideHistory()
@Entity('webhooks')
export class WebhookEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('text') url!: string;
  @Column('text', { nullable: true }) description!: string | null;
  @Column('text', { array: true }) types!: string[];
  @Column('boolean') enabled!: boolean;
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
  @Column('json') event!: object;
  @Column('text') status!: string;
  @Column('integer') round!: number;
  @Column('jsonb') attempts!: object;
  @TimeColumn() createdAt!: string;
}
