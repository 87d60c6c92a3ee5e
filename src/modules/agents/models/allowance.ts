import type { Allowance } from './models.dto.js';

/** Returns why no more may be spent, or undefined while some is left. */
export function reasonNotToSpend({ usesServerModel, used, limit, resetsOn }: Allowance): string | undefined {
  if (!usesServerModel) {
    return "This workspace may not use the server's model. The server's first admin can allow it (`usesServerModel`), or you can set your own provider key under Settings, Model.";
  }
  if (limit === null || used < limit) return undefined;
  const percentage = limit === 0 ? 100 : Math.floor((100 * used) / limit);
  return `This workspace has used ${percentage}% of its monthly model tokens, which reset on ${resetsOn}. An admin can raise the quota, or you can set your own provider key under Settings, Model.`;
}
