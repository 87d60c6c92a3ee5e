import { Injectable } from '@nestjs/common';
import { Refusal, type Context } from '../../../core/index.js';
import { OutboundHttp, Settings, Vault, type ModelEndpoint } from '../../../platform/index.js';
import { exhaustion, readAllowance } from './allowance.js';
import type { ChooseModelInput, ModelChoice, ModelOwnerInput, ModelSettings, Provider } from './models.dto.js';

export interface ChosenModel extends ModelEndpoint {
  /** Whether it is a person's own: not metered, and at an address that the server must not trust. */
  isOwn: boolean;
}

interface StoredChoice {
  provider: Provider;
  model: string;
  url: string | null;
  sealedSecret: string | null;
}

const NO_MODEL =
  'No model is set for delegation. Whoever runs the server can set THROUGHLINE_LLM to anthropic or openai-compatible, with THROUGHLINE_LLM_MODEL, _KEY and _URL. A person can also set their own under Settings, Model, or with PUT /api/v1/models.';

@Injectable()
export class ModelsService {
  constructor(
    private readonly settings: Settings,
    private readonly vault: Vault,
    private readonly outbound: OutboundHttp,
  ) {}

  async read(context: Context): Promise<ModelSettings> {
    const { db, actor } = context;
    const { model: shared } = this.settings;
    const choices = await db.rows<ModelChoice>(
      `SELECT c.key_id, c.provider, c.model, c.url, c.sealed_secret IS NOT NULL AS has_secret, c.updated_at
       FROM model_choices c LEFT JOIN keys k ON k.id = c.key_id
       WHERE c.workspace_id = $1 AND c.user_id = $2 AND k.revoked_at IS NULL ORDER BY k.seq NULLS FIRST`,
      [actor.workspace.id, actor.userId],
    );
    const serverModel = shared ? { provider: shared.provider, model: shared.model } : null;
    return { serverModel, choices, allowance: await readAllowance(context) };
  }

  /** Replaces the whole choice, so that a stored provider key can never be pointed at a new address. */
  async choose(context: Context, { keyId, provider, model, url, secret }: ChooseModelInput): Promise<ModelSettings> {
    const { db, actor } = context;
    await requireOwnKey(context, keyId);
    if (provider === 'anthropic' && !secret) throw new Refusal('invalid', 'For anthropic, send your key as `secret`.');
    if (provider !== 'anthropic' && !url) throw new Refusal('invalid', `For ${provider}, send the API's \`url\`.`);
    if (secret && !/^[!-~]+$/.test(secret)) {
      throw new Refusal('invalid', '`secret` holds a space or a character that no provider key has. Copy it again.');
    }
    if (url) this.outbound.requireAllowed(url, 'url');
    await db.rows(
      `INSERT INTO model_choices VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (workspace_id, user_id, key_id)
       DO UPDATE SET provider = $4, model = $5, url = $6, sealed_secret = $7, updated_at = now()`,
      [actor.workspace.id, actor.userId, keyId, provider, model, url, secret && this.vault.seal(secret)],
    );
    return this.read(context);
  }

  async forget(context: Context, { keyId }: ModelOwnerInput): Promise<ModelSettings> {
    await requireOwnKey(context, keyId);
    await context.db.rows(
      'DELETE FROM model_choices WHERE workspace_id = $1 AND user_id = $2 AND key_id IS NOT DISTINCT FROM $3',
      [context.actor.workspace.id, context.actor.userId, keyId],
    );
    return this.read(context);
  }

  /** The choice of the first of the keys that has one, else the person's, else the server's while its allowance lasts. */
  async forTurn(context: Context, keyIds: string[]): Promise<ChosenModel> {
    const own = await context.db.first<StoredChoice>(
      `SELECT provider, model, url, sealed_secret FROM model_choices
       WHERE workspace_id = $1 AND user_id = $2 AND (key_id IS NULL OR key_id = ANY($3))
       ORDER BY array_position($3::uuid[], key_id) NULLS LAST LIMIT 1`,
      [context.actor.workspace.id, context.actor.userId, keyIds],
    );
    if (own) {
      const secret = own.sealedSecret ? this.vault.open(own.sealedSecret, 'Your provider key') : undefined;
      return { provider: own.provider, model: own.model, url: own.url ?? undefined, secret, isOwn: true };
    }
    if (!this.settings.model) throw new Refusal('refused', NO_MODEL);
    const objection = exhaustion(await readAllowance(context));
    if (objection) throw new Refusal('refused', objection);
    return { ...this.settings.model, isOwn: false };
  }
}

async function requireOwnKey({ db, actor }: Context, keyId: string | undefined): Promise<void> {
  const sql = `SELECT id FROM keys WHERE id = $1 AND user_id = $2 AND (workspace_id = $3 OR NOT bound) AND revoked_at IS NULL`;
  if (!keyId || (await db.first(sql, [keyId, actor.userId, actor.workspace.id]))) return;
  throw new Refusal('not_found', `\`keyId\` ${keyId} is not one of your keys here. Take it from the list of keys.`);
}
