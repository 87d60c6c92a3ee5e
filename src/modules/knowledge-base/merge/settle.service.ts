import { Injectable } from '@nestjs/common';
import { quote, Refusal, type Context } from '../../../core/index.js';
import { announceBranch, findBranch, requireOpen } from '../branches/branch-rows.js';
import { TypesService } from '../catalog/types.service.js';
import { snapshotOf, type Snapshot } from '../content/content.js';
import { Draft } from '../graph/draft.js';
import { requireNoCycle } from '../graph/link-writer.js';
import {
  dropLinks,
  dropNodes,
  putLinks,
  putNodes,
  storedLinksTouching,
  type StoredNode,
} from '../graph/stored-rows.js';
import { lockKnowledge } from '../lock.js';
import { choices, keyOf, parseKey } from '../names.js';
import type { Obstacle } from './merge-plan.js';
import type { OpenConflicts, SettleInput } from './merge.dto.js';
import { MergeService } from './merge.service.js';
import { partAt, withPartAt } from './parts.js';
import { takeApart } from './three-way.js';
import { contentFrom, partFrom } from './written-value.js';

type Choice = Pick<SettleInput, 'take' | 'value'>;

/**
 * Settles one conflict by rewriting the branch: it then holds the chosen value, and counts main's as already seen.
 * Main is untouched until the merge, and should it change again, that is a new conflict.
 */
@Injectable()
export class SettleService {
  constructor(
    private readonly merges: MergeService,
    private readonly types: TypesService,
  ) {}

  async settle(context: Context, { id, conflict, ...choice }: SettleInput): Promise<OpenConflicts> {
    await lockKnowledge(context);
    const branch = requireOpen(await findBranch(context, id));
    if ((choice.take === undefined) === (choice.value === undefined)) {
      throw new Refusal('invalid', 'Send either `take` (main or branch) or a `value` of your own.');
    }
    const plan = await this.merges.plan(context, branch.id);
    const obstacle = plan.obstacles.find((candidate) => candidate.conflict.id === conflict);
    if (!obstacle) {
      const current = choices(plan.conflicts.map((candidate) => candidate.id));
      throw new Refusal(
        'refused',
        `\`conflict\` ${quote(conflict)} was settled, or has changed since you read it. Diff the branch again; its conflicts are: ${current}.`,
      );
    }
    const draft = new Draft(context, branch.id);
    if (obstacle.ownLink || obstacle.mainLink) await this.settleLink(draft, obstacle, choice);
    else if (obstacle.path) await this.settlePart(draft, obstacle, obstacle.path, choice);
    else await this.settleNode(draft, obstacle, choice, plan.savedNodes.get(obstacle.conflict.node));
    announceBranch(context, 'conflict_settled', branch, { keys: [obstacle.conflict.node] });
    return { id: branch.id, conflicts: (await this.merges.plan(context, branch.id)).conflicts };
  }

  private async settlePart(
    { context, branch }: Draft,
    obstacle: Obstacle,
    path: string[],
    { take, value }: Choice,
  ): Promise<void> {
    const own = obstacle.own!;
    const sides = takeApart({ base: own.base!, main: snapshotOf(obstacle.onMain!), branch: snapshotOf(own) });
    const chosen = take
      ? partAt(sides[take], path)?.value
      : partFrom(value!, path, obstacle.conflict, await this.types.find(context, own.kind));
    const base = withPartAt(sides.base, path, partAt(sides.main, path)?.value, sides.main) as Snapshot;
    const settled = withPartAt(sides.branch, path, chosen, sides.main) as Snapshot;
    await putNodes(context, branch, [{ ...own, ...settled, base, version: own.version + 1 }]);
  }

  private async settleNode(
    draft: Draft,
    { conflict, own, onMain }: Obstacle,
    { take, value }: Choice,
    merged?: StoredNode,
  ): Promise<void> {
    const { context, branch } = draft;
    const row = own!;
    if (take === 'main') return followMain(draft, row, onMain);
    if (take && conflict.kind === 'unfit') {
      throw new Refusal(
        'refused',
        "The branch's version is what does not fit. Send a `value` that does, or take main.",
      );
    }
    const base = onMain ? snapshotOf(onMain) : null;
    if (value === undefined) return putNodes(context, branch, [{ ...row, base }]);
    const content = contentFrom(value, row.kind, await this.types.find(context, row.kind));
    if (row.deleted) await followMain(draft, row, onMain);
    return putNodes(context, branch, [
      { ...row, ...snapshotOf(merged ?? onMain ?? row), content, base, deleted: false, version: row.version + 1 },
    ]);
  }

  private async settleLink(
    draft: Draft,
    { conflict, own, ownLink, mainLink }: Obstacle,
    { take, value }: Choice,
  ): Promise<void> {
    const { context, branch } = draft;
    if (take === 'main') return ownLink ? dropLinks(context, branch, [ownLink]) : followMain(draft, own!, own);
    if (conflict.kind === 'both_moved') {
      const moved = {
        ...ownLink!,
        src: value ? (await draft.get(keyOf(parseKey(value, 'value')))).key : ownLink!.src,
        baseSrc: mainLink!.src,
      };
      if (value) await requireNoCycle(draft, moved);
      return putLinks(context, branch, [moved]);
    }
    if (value !== undefined)
      throw new Refusal('refused', 'A link is either kept or dropped. Send `take` instead of a `value`.');
    if (mainLink) return putLinks(context, branch, [{ ...mainLink, details: {}, deleted: true, baseSrc: null }]);
    throw new Refusal(
      'refused',
      `That link cannot stand as it is. Take main to drop it, or first add or move ${conflict.node} in the branch.`,
    );
  }
}

/** Gives up the branch's change to a node, with the changes to its links that only made sense alongside it. */
async function followMain({ context, branch }: Draft, own: StoredNode, onMain: StoredNode | undefined): Promise<void> {
  await dropNodes(context, branch, [own.key]);
  if (onMain && !own.deleted) return;
  const links = await storedLinksTouching(context, branch, [own.key]);
  await dropLinks(context, branch, links);
}
