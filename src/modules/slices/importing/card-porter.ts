import { Injectable } from '@nestjs/common';
import { cutPage, groupBy, pageSize, resumeAfter, type Context, type PageInput } from '../../../core/index.js';
import { BLOCKS, ItemLinks } from '../../items/index.js';
import { foldName } from '../areas/area-names.js';
import { lockArrangement } from '../ranking.js';
import { ImportedBlockers } from './blockers.js';
import { CardImport } from './card-import.js';
import { Filing } from './filing.js';
import { originOf, type ImportLog, type OutgoingCard } from './portable-card.js';

/** A page ends with the card that takes its texts past this. */
const PAGE_BYTES = 2_000_000;

/** Takes cards into and out of a workspace in bulk. */
@Injectable()
export class CardPorter {
  constructor(private readonly links: ItemLinks) {}

  async beginImport(context: Context, source: string, log: ImportLog): Promise<CardImport> {
    await lockArrangement(context);
    await this.links.lockBlockers(context);
    // The tables outgrow their statistics within the import. Every statement of it is a probe, which a scan makes quadratic.
    await context.db.rows(`SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)`);
    await context.db.rows('DISCARD PLANS');
    const blockers = new ImportedBlockers(context, this.links, log);
    return new CardImport(context, source, log, await Filing.read(context), blockers);
  }

  /** Finds a member's id by their email, or by a name that only they have. */
  async memberFinder({ db, actor }: Context): Promise<(who: string) => string | undefined> {
    const names = await db.rows<{ id: string; known: string }>(
      `SELECT DISTINCT u.id, known FROM members m JOIN users u ON u.id = m.user_id, unnest(ARRAY[u.email, m.name]) known
       WHERE m.workspace_id = $1`,
      [actor.workspace.id],
    );
    const byName = groupBy(names, ({ known }) => foldName(known));
    return (who) => {
      const members = byName.get(foldName(who));
      return members?.length === 1 ? members[0]!.id : undefined;
    };
  }

  /** The imported cards that have one of the titles, and a key with this beginning. */
  importedUnder({ db, actor }: Context, prefix: string, titles: string[]): Promise<{ key: string; title: string }[]> {
    return db.rows(
      `SELECT external_key AS key, title FROM slices
       WHERE workspace_id = $1 AND starts_with(external_key, $2) AND title = ANY($3) ORDER BY id LIMIT 10000`,
      [actor.workspace.id, prefix, titles],
    );
  }

  /** By number, so that no move between two pages can hide a card or repeat it. */
  async exportPage(context: Context, input: PageInput): Promise<{ cards: OutgoingCard[]; cursor?: string }> {
    const sizes = await context.db.rows<{ id: number; number: number; bytes: number }>(
      `SELECT id, number, octet_length(spec) + octet_length(constraints) + octet_length(done_when) + octet_length(evidence)
         + (SELECT coalesce(sum(octet_length(body)), 0) FROM slice_activity WHERE slice_id = slices.id) AS bytes
       FROM slices WHERE workspace_id = $1 AND number > $2::bigint ORDER BY number LIMIT $3`,
      [context.actor.workspace.id, ...resumeAfter(input, [0]), pageSize(input) + 1],
    );
    let total = 0;
    const fitting = sizes.findIndex(({ bytes }) => (total += bytes) > PAGE_BYTES) + 1 || Infinity;
    const { rows, cursor } = cutPage(sizes, { limit: Math.min(fitting, pageSize(input)) }, ({ number }) => [number]);
    const ids = rows.map(({ id }) => id);
    return { cards: await readOutgoing(context, ids), cursor };
  }
}

/** An imported note goes out with no author, since its text already names the first one. */
function readOutgoing({ db, actor }: Context, ids: number[]): Promise<OutgoingCard[]> {
  return db.rows(
    `SELECT k.key || '-' || number AS ref, $3::text AS origin, title, status, (SELECT name FROM areas WHERE id = area_id) AS area,
       (SELECT email FROM users WHERE id = assignee_id) AS assignee, tags, spec, constraints, done_when, evidence, evidence_outdated,
       ARRAY(SELECT k.key || '-' || blocker.number
             FROM item_links l JOIN slices blocker ON blocker.id = (CASE WHEN l.from_kind = 'slice' THEN l.from_ref END)::integer
             WHERE l.to_ref = s.id::text AND l.to_kind = 'slice' AND l.relation = '${BLOCKS}' ORDER BY blocker.number) AS blocked_by,
       (SELECT coalesce(json_agg(json_build_object(
          'kind', kind, 'body', body, 'at', to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'),
          'author', (SELECT email FROM users WHERE id = author_id
                     AND NOT EXISTS (SELECT FROM imported_cards WHERE slice_id = s.id AND a.id = ANY(note_ids)))) ORDER BY id), '[]')
        FROM slice_activity a WHERE slice_id = s.id AND kind <> 'change') AS notes,
       created_at, updated_at, closed_at, verified_at, external_key
     FROM slices s JOIN card_keys k USING (workspace_id) WHERE workspace_id = $1 AND s.id = ANY($2) ORDER BY number`,
    [actor.workspace.id, ids, originOf(actor.workspace.id)],
  );
}
