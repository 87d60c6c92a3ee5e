import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { changedFields, Extends, isEmpty, Refusal, type Context } from '../../../core/index.js';
import { OutboundHttp } from '../../../platform/index.js';
import { MemberGrants } from '../../identity/index.js';
import type { CreateWebhookInput, NewWebhook, UpdateWebhookInput, Webhook, WebhookList } from './webhooks.dto.js';

const MAX_WEBHOOKS = 50;
const COLUMNS = 'id, url, description, types, enabled, created_by, created_at';

@Injectable()
@Extends(MemberGrants)
export class WebhooksService implements MemberGrants {
  constructor(private readonly outbound: OutboundHttp) {}

  async list({ db, actor }: Context): Promise<WebhookList> {
    const sql = `SELECT ${COLUMNS} FROM webhooks WHERE workspace_id = $1 ORDER BY created_at, id`;
    return { webhooks: await db.rows(sql, [actor.workspace.id]) };
  }

  async get({ db, actor }: Context, id: string): Promise<Webhook> {
    const sql = `SELECT ${COLUMNS} FROM webhooks WHERE workspace_id = $1 AND id = $2`;
    const webhook = await db.first<Webhook>(sql, [actor.workspace.id, id]);
    if (webhook) return webhook;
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
    await lockWebhooks(context);
    if ((await this.list(context)).webhooks.length >= MAX_WEBHOOKS) {
      throw new Refusal('refused', `A workspace may have ${MAX_WEBHOOKS} webhooks. Delete one first.`);
    }
    const secret = `whsec_${randomBytes(32).toString('base64')}`;
    const webhook = await db.one<Webhook>(
      `INSERT INTO webhooks (workspace_id, created_by, url, description, types, secret)
       VALUES ($1, $2, $3, $4, $5, $6) RETURNING ${COLUMNS}`,
      [actor.workspace.id, actor.userId, url, description, types, secret],
    );
    announce(context, 'webhook.created', webhook.id);
    return { ...webhook, secret };
  }

  async update(context: Context, { id, ...patch }: UpdateWebhookInput): Promise<Webhook> {
    await lockWebhooks(context);
    const current = await this.getOwn(context, id);
    const changes = changedFields<Webhook>(current, patch);
    if (isEmpty(changes)) return current;
    if (changes.url) this.outbound.requireAllowed(changes.url, 'url');
    const webhook = { ...current, ...changes };
    await context.db.rows('UPDATE webhooks SET url = $2, description = $3, types = $4, enabled = $5 WHERE id = $1', [
      id,
      webhook.url,
      webhook.description,
      webhook.types,
      webhook.enabled,
    ]);
    announce(context, 'webhook.updated', id, { fields: Object.keys(changes) });
    return webhook;
  }

  async delete(context: Context, id: string): Promise<Webhook> {
    await lockWebhooks(context);
    const webhook = await this.get(context, id);
    await context.db.rows('DELETE FROM webhooks WHERE id = $1', [id]);
    announce(context, 'webhook.deleted', id);
    return webhook;
  }

  async withdrawFrom(context: Context, userId: string): Promise<void> {
    await lockWebhooks(context);
    const webhooks = await context.db.rows<{ id: string }>(
      'UPDATE webhooks SET enabled = false WHERE workspace_id = $1 AND created_by = $2 AND enabled RETURNING id',
      [context.actor.workspace.id, userId],
    );
    for (const { id } of webhooks) announce(context, 'webhook.updated', id, { fields: ['enabled'] });
  }
}

export function announce(context: Context, type: string, webhookId: string, more?: object): void {
  context.emitUntyped({ type, subject: `workspace:${context.actor.workspace.id}`, data: { webhookId, ...more } });
}

function lockWebhooks({ db, actor }: Context): Promise<void> {
  return db.lock(`webhooks:${actor.workspace.id}`);
}
