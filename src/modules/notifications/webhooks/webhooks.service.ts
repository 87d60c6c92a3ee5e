import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  changedFields,
  Declared,
  expectBase,
  Extends,
  isEmpty,
  Refusal,
  type Context,
  type Events,
  type EventType,
} from '../../../core/index.js';
import { OutboundHttp, type Ending } from '../../../platform/index.js';
import { AccessEnder, MemberGrants } from '../../identity/index.js';
import { requireKnownTypes } from '../feed/event-types.js';
import { WebhookEntity } from './webhook.entity.js';
import type {
  CreateWebhookInput,
  KnownEventList,
  NewWebhook,
  UpdateWebhookInput,
  Webhook,
  WebhookList,
} from './webhooks.dto.js';

const MAX_WEBHOOKS = 50;

@Injectable()
@Extends(MemberGrants)
@Extends(AccessEnder)
export class WebhooksService implements MemberGrants, AccessEnder {
  constructor(
    private readonly outbound: OutboundHttp,
    private readonly declared: Declared,
  ) {}

  eventTypes(): KnownEventList {
    return { events: [...this.declared.events].map(([type, { summary }]) => ({ type, summary })) };
  }

  async list({ db, actor }: Context): Promise<WebhookList> {
    const where = { workspaceId: actor.workspace.id };
    const rows = await db.table(WebhookEntity).find({ where, order: { createdAt: 'ASC', id: 'ASC' } });
    return { webhooks: rows.map(toWebhook) };
  }

  async get({ db, actor }: Context, id: string): Promise<Webhook> {
    const row = await db.table(WebhookEntity).findOneBy({ workspaceId: actor.workspace.id, id });
    if (row) return toWebhook(row);
    throw new Refusal('not_found', `No webhook has the \`id\` ${id}. List the webhooks to find it.`);
  }

  /** A webhook carries what its creator may see, private maps included, so no other admin may steer or read it. */
  async getOwn(context: Context, id: string): Promise<Webhook> {
    const webhook = await this.get(context, id);
    if (webhook.createdBy === context.actor.userId) return webhook;
    throw new Refusal('forbidden', 'Only the admin who made this webhook may do that. Delete it, or make your own.');
  }

  async create(context: Context, { url, description, types }: CreateWebhookInput): Promise<NewWebhook> {
    const { db, actor } = context;
    this.outbound.requireAllowed(url, 'url');
    requireKnownTypes(types, this.declared);
    await lockWebhooks(context);
    const workspaceId = actor.workspace.id;
    if ((await db.table(WebhookEntity).countBy({ workspaceId })) >= MAX_WEBHOOKS) {
      throw new Refusal('refused', `A workspace may have ${MAX_WEBHOOKS} webhooks. Delete one first.`);
    }
    const secret = `whsec_${randomBytes(32).toString('base64')}`;
    const row = await db
      .table(WebhookEntity)
      .insertOne({ workspaceId, createdBy: actor.userId, url, description, types, secret });
    announce(context, 'webhook.created', { webhookId: row.id });
    return { ...toWebhook(row), secret };
  }

  async update(context: Context, { id, base, ...patch }: UpdateWebhookInput): Promise<Webhook> {
    await lockWebhooks(context);
    const current = await this.getOwn(context, id);
    expectBase('This webhook', current, base);
    const changes = changedFields<Webhook>(current, patch);
    if (isEmpty(changes)) return current;
    if (changes.types) requireKnownTypes(changes.types, this.declared);
    if (changes.url) this.outbound.requireAllowed(changes.url, 'url');
    await context.db.table(WebhookEntity).update({ id }, changes);
    announce(context, 'webhook.updated', { webhookId: id, fields: Object.keys(changes) });
    return { ...current, ...changes };
  }

  async delete(context: Context, id: string): Promise<Webhook> {
    await lockWebhooks(context);
    const webhook = await this.get(context, id);
    await context.db.table(WebhookEntity).delete({ id });
    announce(context, 'webhook.deleted', { webhookId: id });
    return webhook;
  }

  async withdrawFrom(context: Context, userId: string): Promise<void> {
    await lockWebhooks(context);
    const where = { workspaceId: context.actor.workspace.id, createdBy: userId, enabled: true };
    const webhooks = await context.db.table(WebhookEntity).updateWhere(where, { enabled: false });
    for (const { id } of webhooks) announce(context, 'webhook.updated', { webhookId: id, fields: ['enabled'] });
  }

  /** Only admins have webhooks, and any lower role is not one. */
  demote(context: Context, userId: string): Promise<void> {
    return this.withdrawFrom(context, userId);
  }

  /** One that was deleted is only switched off, since the restore may be meant to bring it back. */
  async endAgain({ db }: Context, { kind, itemId }: Ending): Promise<void> {
    if (kind === 'webhook') await db.table(WebhookEntity).update({ id: itemId! }, { enabled: false });
  }
}

export function announce<Type extends EventType & `webhook.${string}`>(
  context: Context,
  type: Type,
  data: Events[Type],
): void {
  context.emit<Type>({ type, subject: `workspace:${context.actor.workspace.id}`, data });
}

/** Leaves the secret out. */
function toWebhook({ id, url, description, types, enabled, createdBy, createdAt }: WebhookEntity): Webhook {
  return { id, url, description, types, enabled, createdBy, createdAt };
}

function lockWebhooks({ db, actor }: Context): Promise<void> {
  return db.lock(`webhooks:${actor.workspace.id}`);
}
