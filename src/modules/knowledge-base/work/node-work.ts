import { Injectable } from '@nestjs/common';
import { Extends, groupBy, isAssistant, manyForEach, quote, Refusal, type Context } from '../../../core/index.js';
import { nodeMarkdown } from '../content/markdown.js';
import { announce } from '../events.js';
import type { Move } from '../graph/nodes.dto.js';
import type { Details, StoredNode } from '../graph/stored-rows.js';
import { View } from '../graph/view.js';
import { CONTAINS, MAIN, slug } from '../names.js';
import { rollUp } from './progress.js';
import { WorkItemProvider, type WorkItem } from './work-provider.js';

const MOVES_SHOWN = 50;

const ITEMS = `
  SELECT n.key, n.kind, n.title, n.state, jsonb_path_query_array(t.states, '$[*].id') AS states,
         n.state = t.states -> -1 ->> 'id' AS finished
  FROM kb_nodes n JOIN kb_types t ON t.workspace_id = $1 AND t.id = n.kind AND t.category = 'work'
  WHERE n.workspace_id = $1 AND n.branch = '${MAIN}'`;

/** Nodes whose type is work: their states, their moves and their progress. All of it lives on main. */
@Injectable()
@Extends(WorkItemProvider)
export class NodeWork implements WorkItemProvider {
  find({ db, actor }: Context, keys: readonly string[]): Promise<WorkItem[]> {
    return db.rows(`${ITEMS} AND n.key = ANY($2)`, [actor.workspace.id, keys]);
  }

  ofKind({ db, actor }: Context, kind: string): Promise<WorkItem[]> {
    return db.rows(`${ITEMS} AND n.kind = $2 ORDER BY n.key`, [actor.workspace.id, kind]);
  }

  async describe(context: Context, { key }: WorkItem): Promise<string> {
    return nodeMarkdown(await new View(context, MAIN).get(key), { level: 3 });
  }

  /** Moves a node to the state next to its own. Says whether it had to move. */
  async step(
    context: Context,
    node: StoredNode,
    wanted: string,
    under?: { run: string; details: Details },
  ): Promise<boolean> {
    const [item] = await this.find(context, [node.key]);
    if (!item)
      throw new Refusal(
        'refused',
        `${node.key} has no states, because '${node.kind}' is not a type in the category work.`,
      );
    const [from, to] = [item.states.indexOf(item.state), item.states.indexOf(slug(wanted))];
    if (to < 0)
      throw new Refusal(
        'refused',
        `\`state\` ${quote(wanted)} is not a state of '${item.kind}'. Its states are: ${item.states.join(', ')}.`,
      );
    if (Math.abs(to - from) > 1) {
      const adjacent = [item.states[from - 1], item.states[from + 1]].filter(Boolean).join(' or ');
      throw new Refusal(
        'refused',
        `Work moves one state at a time. ${item.key} is ${item.state}, and can go to ${adjacent}.`,
      );
    }
    if (to !== from) await this.move(context, item, item.states[to]!, under?.run, under?.details);
    return to !== from;
  }

  async move(
    context: Context,
    { key, title, state: from }: WorkItem,
    to: string,
    run?: string,
    details: Details = {},
  ): Promise<void> {
    const { db, actor } = context;
    await db.rows(
      `UPDATE kb_nodes SET state = $3, details = details || $4, version = version + 1, updated_at = now()
       WHERE workspace_id = $1 AND key = $2 AND branch = '${MAIN}'`,
      [actor.workspace.id, key, to, JSON.stringify(details)],
    );
    await db.rows(
      'INSERT INTO kb_moves (workspace_id, key, from_state, to_state, user_id, by_assistant, run) VALUES ($1, $2, $3, $4, $5, $6, $7)',
      [actor.workspace.id, key, from, to, actor.userId, isAssistant(actor), run],
    );
    announce(context, 'node.moved', { branch: MAIN, keys: [key], title, from, to, run });
  }

  async movesOf({ db, actor }: Context, keys: readonly string[]): Promise<Move[][]> {
    const moves = await db.rows<Move & { key: string }>(
      `SELECT key, from_state AS "from", to_state AS "to", user_id, by_assistant, run, at FROM (
         SELECT *, row_number() OVER (PARTITION BY key ORDER BY id DESC) AS age FROM kb_moves WHERE workspace_id = $1 AND key = ANY($2)
       ) moves WHERE age <= ${MOVES_SHOWN} ORDER BY id`,
      [actor.workspace.id, keys],
    );
    return manyForEach(keys, moves, (move) => move.key).map((group) => group.map(({ key: _key, ...move }) => move));
  }

  /** Null for a node that is not work. Only children that are work count toward a parent. */
  async progressOf(context: Context, keys: readonly string[]): Promise<(number | null)[]> {
    const links = await context.db.rows<{ src: string; dst: string }>(
      `WITH RECURSIVE below AS (
         SELECT null::text COLLATE "C" AS src, unnest($2::text[]) COLLATE "C" AS dst
         UNION SELECT l.src, l.dst FROM below JOIN kb_links l ON l.src = below.dst
         WHERE l.workspace_id = $1 AND l.branch = '${MAIN}' AND l.relation = '${CONTAINS}'
       ) SELECT * FROM below`,
      [context.actor.workspace.id, keys],
    );
    const items = new Map(
      (
        await this.find(
          context,
          links.map((link) => link.dst),
        )
      ).map((item) => [item.key, item]),
    );
    const below = groupBy(
      links.filter((link) => items.has(link.dst)),
      (link) => link.src,
    );
    const childrenOf = (key: string): string[] => below.get(key)?.map((link) => link.dst) ?? [];
    const own = (key: string): number => {
      const { states, state } = items.get(key)!;
      return states.indexOf(state) / (states.length - 1);
    };
    return keys.map((key) => (items.has(key) ? rollUp(key, childrenOf, own) : null));
  }
}
