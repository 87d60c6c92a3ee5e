import { Injectable } from '@nestjs/common';
import type { Context, RowOf } from '../../../core/index.js';
import { HistoryDomains } from '../domain.js';
import { isInSight } from './changes.repository.js';

const KEY_WORK = {
  keyId: String,
  changes: Number,
  cards: Number,
  nodes: Number,
  blocks: Number,
  lastCards: [Number],
  lastAt: String,
};

/** Sums up history by the key that wrote it. */
@Injectable()
export class WorkByKey {
  constructor(private readonly domains: HistoryDomains) {}

  /** Counts the changes that the actor may see and that still stand. The key that wrote last comes first. */
  async ofAssistants(context: Context, since: string, cardsNamed: number): Promise<RowOf<typeof KEY_WORK>[]> {
    const ofKind = (kind: string): string => `FILTER (WHERE item LIKE '${kind}:%')`;
    return context.db.rows(
      KEY_WORK,
      `WITH seen AS (
         SELECT c.key_id, c.seq, c.at, i.item FROM changes c JOIN change_items i ON i.change_id = c.id
         WHERE c.workspace_id = $1 AND c.at >= $3 AND c.by_assistant AND c.undone_by IS NULL AND ${isInSight('c.at')}
       ), items AS (
         SELECT key_id, count(*) ${ofKind('slice')} AS cards, count(*) ${ofKind('node')} AS nodes, count(*) ${ofKind('block')} AS blocks,
                coalesce((array_agg(split_part(item, ':', 2) ORDER BY seq DESC, item) ${ofKind('slice')})[:$4], '{}')::integer[] AS last_cards
         FROM (SELECT key_id, item, max(seq) AS seq FROM seen GROUP BY 1, 2) touched GROUP BY key_id)
       SELECT * FROM (SELECT key_id, count(DISTINCT seq) AS changes, max(at) AS last_at FROM seen GROUP BY key_id) keyed
       JOIN items USING (key_id) ORDER BY last_at DESC`,
      [context.actor.workspace.id, JSON.stringify(await this.domains.scopes(context)), since, cardsNamed],
    );
  }
}
