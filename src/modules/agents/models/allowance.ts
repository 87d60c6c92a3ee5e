import type { Context } from '../../../core/index.js';
import type { Allowance } from './models.dto.js';

const THIS_MONTH = `to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM')`;

export function readAllowance({ db, actor }: Context): Promise<Allowance> {
  return db.one(
    `SELECT coalesce(u.tokens, 0) AS used, w.monthly_model_tokens AS limit,
            to_char(now() AT TIME ZONE 'UTC' + interval '1 month', 'YYYY-MM-01') AS resets_on
     FROM workspaces w LEFT JOIN model_usage u ON u.workspace_id = w.id AND u.month = ${THIS_MONTH} WHERE w.id = $1`,
    [actor.workspace.id],
  );
}

export async function spend({ db, actor }: Context, tokens: number): Promise<void> {
  await db.rows(
    `INSERT INTO model_usage VALUES ($1, ${THIS_MONTH}, $2)
     ON CONFLICT (workspace_id, month) DO UPDATE SET tokens = model_usage.tokens + $2`,
    [actor.workspace.id, tokens],
  );
}

/** Why no more may be spent, or undefined while some is left. */
export function exhaustion({ used, limit, resetsOn }: Allowance): string | undefined {
  if (limit === null || used < limit) return undefined;
  const percentage = limit === 0 ? 100 : Math.floor((100 * used) / limit);
  return `This workspace has used ${percentage}% of its monthly model tokens, which reset on ${resetsOn}. An admin can raise the quota, or you can set your own provider key under Settings, Model.`;
}
