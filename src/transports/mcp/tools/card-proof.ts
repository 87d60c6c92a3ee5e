// A card's evidence and checks, as get_slice shows them.
import { MAX_PAGE_SIZE } from '../../../core/index.js';
import { listChecks, listVerifications } from '../../../modules/slices/index.js';
import type { Slice, SliceCheck, SliceVerification } from '../../../modules/slices/index.js';
import { bylineOf } from '../../../shared/byline.js';
import type { Run } from '../tool.js';

export interface CardProof {
  checks: SliceCheck[];
  /** Oldest first. Those that no longer hold come only with the card's activity. */
  verifications: SliceVerification[];
}

/** It asks only for what the card may have. */
export async function readProof(run: Run, card: Slice, withActivity = false): Promise<CardProof> {
  const { id, proof, status, unmetChecks, evidence } = card;
  const mayHaveChecks = status === 'shipped' || proof === 'ran' || proof === 'checked' || unmetChecks.length > 0;
  const { checks } = mayHaveChecks ? await run(listChecks, { id: String(id) }) : { checks: [] };
  const records = evidence || withActivity ? await allVerifications(run, id) : [];
  return { checks, verifications: records.filter(({ state }) => withActivity || state !== 'earlier') };
}

async function allVerifications(run: Run, id: number): Promise<SliceVerification[]> {
  const records: SliceVerification[] = [];
  let cursor: string | undefined;
  do {
    const page = await run(listVerifications, { id, cursor, limit: MAX_PAGE_SIZE });
    records.push(...page.verifications);
    cursor = page.cursor;
  } while (cursor);
  return records;
}

/** Such as ` by Codex, for Owner, at commit 4f2a9c1`, or nothing where none of that is known. */
export function sourceOf({ author, commit }: SliceCheck | SliceVerification): string {
  return `${author ? ` by ${bylineOf(author)}` : ''}${commit ? `, at commit ${commit}` : ''}`;
}
