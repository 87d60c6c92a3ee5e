import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Any } from 'typeorm';
import { groupBy, type Context } from '../../../core/index.js';
import { keepingApprovals } from '../branches/approvals.repository.js';
import type { Snapshot } from '../content/content.js';
import type { StoredNode } from '../graph/rows.js';
import { View } from '../graph/view.js';
import { announce } from '../knowledge-base.events.js';
import { lockKnowledge } from '../lock.js';
import { MAIN } from '../names.js';
import { writeGraph } from '../transition/graph-writer.repository.js';
import { Transition } from '../transition/transition.js';
import { WorkItems } from '../work/work-items.js';
import { keysOf } from '../work/work-provider.js';
import { consequencesOf, movedPaths, type LandedCommit, type PathMove, type Touch } from './consequences.js';
import { carryTouches, changedForWork, earliestCheck, forgetTouches } from './paths.repository.js';
import { rowsWithPaths, watchedPatterns } from './paths.repository.js';
import { withFolders } from './patterns.js';
import { staleKeys } from './staleness.repository.js';
import { TouchEntity } from './touch.entity.js';

const MOST_ANNOUNCED_KEYS = 100;

type Revision = <Node extends Snapshot>(node: Node, row: StoredNode) => Node;

/** Takes what has happened on a repository's default branch. None of it is a decision, so any key that syncs may. */
@Injectable()
export class CodeChanges {
  constructor(private readonly workItems: WorkItems) {}

  /**
   * The commits come oldest first, and one that comes again replaces what was concluded from it. With `isHistory` they
   * may be of any age, so a rename from before a node was written leaves its paths alone.
   */
  async land(
    context: Context,
    repository: string,
    landed: readonly LandedCommit[],
    { isHistory = false } = {},
  ): Promise<void> {
    if (landed.length === 0) return;
    await lockKnowledge(context);
    const since = isHistory ? await earliestCheck(context) : '';
    const commits = landed.filter(({ landedAt }) => since !== null && landedAt > since);
    if (commits.length === 0) return;
    const files = new Set(commits.flatMap(({ changes }) => changes.flatMap(({ path, from }) => [path, from ?? path])));
    const watched = await watchedPatterns(context, repository, [...new Set([...files].flatMap(withFolders))]);
    const { touches, moves } = consequencesOf(watched, commits);
    // What a later rename carried to another path cannot be concluded again, and so stays.
    await forgetTouches(
      context,
      repository,
      commits.map(({ hash }) => hash),
      watched,
    );
    await this.record(context, repository, touches);
    await follow(context, repository, moves, isHistory);
    if (touches.length === 0) return;
    const patterns = [...new Set(touches.map(({ pattern }) => pattern))].slice(-MOST_ANNOUNCED_KEYS);
    const keys = await staleKeys(new View(context, MAIN), { repository, patterns }, MOST_ANNOUNCED_KEYS);
    if (keys.length > 0) announce(context, 'node.outdated', { branch: MAIN, keys });
  }

  /** These commits are no longer on the default branch, and so outdate nothing. */
  async retract({ db, actor }: Context, repository: string, hashes: readonly string[]): Promise<void> {
    await db.table(TouchEntity).delete({ workspaceId: actor.workspace.id, repository, commit: Any(hashes) });
  }

  async renameRepository(context: Context, from: string, to: string): Promise<void> {
    await lockKnowledge(context);
    const touches = context.db.table(TouchEntity);
    const workspaceId = context.actor.workspace.id;
    // A repository that was removed may have left touches under the new name.
    await touches.delete({ workspaceId, repository: to });
    await touches.update({ workspaceId, repository: from }, { repository: to });
    const rows = await rowsWithPaths(context, from);
    await revise(context, rows, (node) => (node.repository === from ? { ...node, repository: to } : node));
  }

  private async record(context: Context, repository: string, touches: Touch[]): Promise<void> {
    const changed = await this.changedByCards(context, [...new Set(touches.flatMap(({ commit }) => commit.cards))]);
    const rows = touches.map(({ pattern, files, commit: { hash, subject, landedAt, cards } }) => ({
      workspaceId: context.actor.workspace.id,
      repository,
      commit: hash,
      pattern,
      subject,
      files,
      landedAt,
      spares: cards.flatMap((card) => changed.get(card) ?? []),
    }));
    await context.db.table(TouchEntity).insertMany(rows, 'skip');
  }

  /** Returns the nodes that each card's branches have changed. */
  private async changedByCards(context: Context, refs: string[]): Promise<Map<string, string[]>> {
    if (refs.length === 0) return new Map();
    const cards = await this.workItems.find(
      context,
      refs.map((ref) => `cards/slice/${ref}`),
    );
    const keys = cards.map((card) => (card ? keysOf(card) : []));
    const byKey = groupBy(await changedForWork(context, keys.flat()), ({ workItem }) => workItem);
    const nodesOf = (key: string): string[] => byKey.get(key)?.map(({ node }) => node) ?? [];
    return new Map(refs.map((ref, index) => [ref, keys[index]!.flatMap(nodesOf)]));
  }
}

async function follow(context: Context, repository: string, moves: PathMove[], isHistory: boolean): Promise<void> {
  if (moves.length === 0) return;
  for (const move of moves) await carryTouches(context, repository, move);
  const patterns = moves.flatMap(({ successors }) => [...successors.keys()]);
  await revise(context, await rowsWithPaths(context, repository, patterns), (node, row) => {
    const since = isHistory ? (node.checkedAt ?? row.checkedAt ?? '') : '';
    const later = moves.filter(({ landedAt }) => landedAt > since);
    return node.paths ? { ...node, paths: movedPaths(node.paths, later) } : node;
  });
}

/** A branch's base is revised with its node, so that its merge sees no change of main's in this. */
async function revise(context: Context, rows: StoredNode[], revision: Revision): Promise<void> {
  for (const [branch, stored] of groupBy(rows, (row) => row.branch)) {
    const nodes = stored.flatMap((row) => {
      const revised = { ...revision(row, row), base: row.base && revision(row.base, row) };
      return isDeepStrictEqual(revised, { ...row }) ? [] : revised;
    });
    const before = { branch, types: new Map(), nodes: stored, links: [] };
    const transition = new Transition(before, { nodes }, { kind: 'rename' });
    await keepingApprovals(context, branch, () => writeGraph(context, transition));
  }
}
