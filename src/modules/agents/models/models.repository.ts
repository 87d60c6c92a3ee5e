import type { Context } from '../../../core/index.js';
import { KEYS_VIEW, WORKSPACES_VIEW } from '../../identity/index.js';
import { ModelChoiceEntity } from './model.entity.js';
import { Allowance, ModelChoice } from './models.dto.js';

const THIS_MONTH = `to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM')`;

export function readAllowance({ db, actor }: Context): Promise<Allowance> {
  return db.one(
    Allowance,
    `SELECT w.uses_server_model, coalesce(u.tokens, 0) AS used, w.monthly_model_tokens AS limit,
            to_char(now() AT TIME ZONE 'UTC' + interval '1 month', 'YYYY-MM-01') AS resets_on
     FROM ${WORKSPACES_VIEW} w LEFT JOIN model_usage u ON u.workspace_id = w.id AND u.month = ${THIS_MONTH} WHERE w.id = $1`,
    [actor.workspace.id],
  );
}

export async function addUsage({ db, actor }: Context, tokens: number): Promise<void> {
  await db.run(
    `INSERT INTO model_usage VALUES ($1, ${THIS_MONTH}, $2)
     ON CONFLICT (workspace_id, month) DO UPDATE SET tokens = model_usage.tokens + $2`,
    [actor.workspace.id, tokens],
  );
}

export function ownChoices({ db, actor }: Context): Promise<ModelChoice[]> {
  return db.rows(
    ModelChoice,
    `SELECT c.key_id, c.provider, c.model, c.url, c.sealed_secret IS NOT NULL AS has_secret, c.updated_at
     FROM model_choices c LEFT JOIN ${KEYS_VIEW} k ON k.id = c.key_id
     WHERE c.workspace_id = $1 AND c.user_id = $2 AND k.revoked_at IS NULL ORDER BY k.seq NULLS FIRST`,
    [actor.workspace.id, actor.userId],
  );
}

/** Returns the choice of the first of the keys that has one, or else the person's. */
export function choiceFor({ db, actor }: Context, keyIds: string[]): Promise<ModelChoiceEntity | undefined> {
  return db.first(
    ModelChoiceEntity,
    `SELECT * FROM model_choices WHERE workspace_id = $1 AND user_id = $2 AND (key_id IS NULL OR key_id = ANY($3))
     ORDER BY array_position($3::uuid[], key_id) NULLS LAST LIMIT 1`,
    [actor.workspace.id, actor.userId, keyIds],
  );
}

export async function isOwnKey({ db, actor }: Context, keyId: string): Promise<boolean> {
  const sql = `SELECT FROM ${KEYS_VIEW} k WHERE id = $1 AND user_id = $2 AND (workspace_id = $3 OR NOT bound) AND revoked_at IS NULL`;
  return (await db.run(sql, [keyId, actor.userId, actor.workspace.id])) > 0;
}
