import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import { NOW, Refusal, type Context } from '../../../core/index.js';
import { OutboundHttp, Settings, Vault, type ModelEndpoint } from '../../../platform/index.js';
import { reasonNotToSpend } from './allowance.js';
import { ModelChoiceEntity } from './model.entity.js';
import type { ChooseModelInput, ModelOwnerInput, ModelSettings } from './models.dto.js';
import { choiceFor, isOwnKey, ownChoices, readAllowance } from './models.repository.js';

export interface ChosenModel extends ModelEndpoint {
  /** A person's own model is not metered, and the server must not trust its address. */
  isOwn: boolean;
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
    const { model: shared } = this.settings;
    const choices = await ownChoices(context);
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
    const owner = { workspaceId: actor.workspace.id, userId: actor.userId, keyId: keyId ?? null };
    // An upsert keeps the stored value of a column that is undefined, so what was not sent must be null.
    const choice = { provider, model, url: url ?? null, sealedSecret: secret ? this.vault.seal(secret) : null };
    await db.table(ModelChoiceEntity).upsert({ ...owner, ...choice, updatedAt: NOW }, Object.keys(owner));
    return this.read(context);
  }

  async forget(context: Context, { keyId }: ModelOwnerInput): Promise<ModelSettings> {
    await requireOwnKey(context, keyId);
    const { workspace, userId } = context.actor;
    await context.db.table(ModelChoiceEntity).delete({ workspaceId: workspace.id, userId, keyId: keyId ?? IsNull() });
    return this.read(context);
  }

  /** Returns a key's or the person's own model, or else the server's while its allowance lasts. */
  async forTurn(context: Context, keyIds: string[]): Promise<ChosenModel> {
    const own = await choiceFor(context, keyIds);
    if (own) {
      const secret = own.sealedSecret ? this.vault.open(own.sealedSecret, 'Your provider key') : undefined;
      return { provider: own.provider, model: own.model, url: own.url ?? undefined, secret, isOwn: true };
    }
    if (!this.settings.model) throw new Refusal('refused', NO_MODEL);
    const reason = reasonNotToSpend(await readAllowance(context));
    if (reason) throw new Refusal('refused', reason);
    return { ...this.settings.model, isOwn: false };
  }
}

async function requireOwnKey(context: Context, keyId: string | undefined): Promise<void> {
  if (!keyId || (await isOwnKey(context, keyId))) return;
  throw new Refusal('not_found', `\`keyId\` ${keyId} is not one of your keys here. Take it from the list of keys.`);
}
