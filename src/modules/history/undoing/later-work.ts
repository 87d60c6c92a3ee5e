import type { Context, Refusal } from '../../../core/index.js';
import type { HistoryDomains } from '../domain.js';
import { findChanges, type ChangeRow } from '../reading/changes.repository.js';
import { changesThatWrote } from '../reading/entries.repository.js';
import type { Scopes } from '../scopes.js';
import type { Outlines } from '../reading/outlines.js';
import { collisionRefusal, COLLISIONS_SHOWN, withoutContainers, type Collision, type Obstacle } from './collision.js';

/** How many later changes are looked through for those that collide. */
const CANDIDATES = 1000;
const UNDO = 'undoChange';

/** The changes that came after the start of what is being undone, and still stand. */
export class LaterWork {
  constructor(
    private readonly context: Context,
    private readonly domains: HistoryDomains,
    private readonly outlines: Outlines,
    private readonly scopes: Scopes,
    /** Newest first. */
    private readonly undoing: readonly ChangeRow[],
  ) {}

  /** Undos do not count: whatever one brings back stands again itself. */
  async has(item: string): Promise<boolean> {
    return (await this.on([item])).some((change) => change.operation !== UNDO);
  }

  async refusalFor({ obstacles }: Collision): Promise<Refusal> {
    if (obstacles[0]!.refusal) return obstacles[0]!.refusal;
    const shown = obstacles.slice(0, COLLISIONS_SHOWN);
    const culprits = new Map<string, ChangeRow>();
    for (const obstacle of shown) for (const change of await this.behind(obstacle)) culprits.set(change.id, change);
    const labelOf = await this.domains.labels(
      this.context,
      shown.map(({ items }) => items[0]!),
    );
    const newest = [...culprits.values()].toSorted((a, b) => b.seq - a.seq).slice(0, COLLISIONS_SHOWN);
    const ids = newest.map(({ id }) => id);
    const outlines = await this.outlines.of(this.context, ids, this.scopes);
    return collisionRefusal(
      shown.map(({ items, problem }) => ({ stored: items[0]!, ...labelOf(items[0]!), problem })),
      obstacles.length,
      newest.map((change, index) => ({ ...change, ...outlines[index]! })),
    );
  }

  private async behind({ items, row }: Obstacle): Promise<ChangeRow[]> {
    const candidates = await this.on(withoutContainers(items));
    const colliding = row ? await this.writing(row, candidates) : candidates;
    const edits = colliding.filter((change) => change.operation !== UNDO);
    return edits.length > 0 ? edits : colliding;
  }

  private async writing(row: NonNullable<Obstacle['row']>, changes: ChangeRow[]): Promise<ChangeRow[]> {
    const writers = await changesThatWrote(
      this.context.db,
      row,
      changes.map((change) => change.id),
    );
    return changes.filter((change) => writers.includes(change.id));
  }

  private async on(items: readonly string[]): Promise<ChangeRow[]> {
    const { context, scopes, undoing } = this;
    const own = new Set(undoing.map((change) => change.id));
    const filter = { scopes, items, afterSeq: undoing.at(-1)!.seq, standing: true, limit: own.size + CANDIDATES };
    return (await findChanges(context, filter)).filter((change) => !own.has(change.id));
  }
}
