import { setImmediate as nextTurn } from 'node:timers/promises';
import { groupBy, inChunks, type Db, type Shape } from '../../../core/index.js';
import { tableOf } from '../../../platform/index.js';
import { LongValues } from '../reading/long-values.js';
import { nounOf } from '../reading/summary.js';
import type { Entry, RecordedTable, Row, TableRules } from '../tables.js';
import { Collision, type Obstacle } from './collision.js';
import { differences, rewind } from './rewind.js';
import { lockRows } from './undo.repository.js';

/** Other calls are served between batches. */
const ROWS_AT_ONCE = 500;

/** What must happen to one row. A domain may adjust `to` before it writes. */
export interface Step<Columns = Row> {
  /** Null where the row is brought back. */
  from: Columns | null;
  /** Null where it is removed. */
  to: Columns | null;
  /** As far back as it exists: `to`, or for a removal the row as it was added. */
  row: Columns;
  /** Newest first. */
  entries: Entry[];
}

export interface UndoTerms {
  /** The caller's claim on a card. */
  claim?: string;
  /** Whether a change that came after those being undone, and still stands, has this item. */
  workedOnSince(item: string): Promise<boolean>;
}

/** The net work of an undo, table by table. */
export class Plan {
  private constructor(
    private readonly byTable: ReadonlyMap<string, Step[]>,
    readonly terms: UndoTerms,
  ) {}

  /** Locks the rows that the entries (newest first) name, and rewinds each. Throws a Collision. */
  static async of(db: Db, entries: Entry[], tables: Record<string, RecordedTable>, terms: UndoTerms): Promise<Plan> {
    const batches = [...groupBy(entries, (entry) => entry.table)].flatMap(([table, ofTable]) => {
      const rules = tables[table]!;
      const histories = [...groupBy(ofTable, (entry) => JSON.stringify(entry.key)).values()];
      // All are asked for at once, so that the database reads the next rows while these are rewound.
      return inChunks(histories, ROWS_AT_ONCE).map((batch) => {
        const keys = batch.map(([entry]) => entry!.key);
        return { rules, batch, locking: lockRows(db, rules, keys) };
      });
    });
    // After a failure nothing awaits the later ones, which fail too.
    void Promise.allSettled(batches.map(({ locking }) => locking));

    const byTable = new Map(batches.map(({ rules }) => [rules.name, [] as Step[]]));
    const obstacles: Obstacle[] = [];
    for (const { rules, batch, locking } of batches) {
      const [current] = await Promise.all([locking, nextTurn()]);
      const longValues = await LongValues.of(db, batch.flat());
      for (const [index, own] of batch.entries()) {
        const from = current.get(index) ?? null;
        const { to, last, obstacle, blocked } = await rewind(from, longValues.whole(own), rules);
        if (obstacle) obstacles.push({ ...obstacleOf(own, `${obstacle} since`, rules), changes: blocked });
        const isUnchanged = from && to ? differences(from, to).length === 0 : from === to;
        if (!isUnchanged) byTable.get(rules.name)!.push({ from, to, row: last!, entries: own });
      }
    }
    if (obstacles.length > 0) throw new Collision(obstacles);
    return new Plan(byTable, terms);
  }

  steps<Columns extends object>(entity: Shape<Columns>): Step<Columns>[] {
    return (this.byTable.get(tableOf(entity)) ?? []) as Step<Columns>[];
  }
}

function obstacleOf(entries: Entry[], problem: string, { noun }: TableRules): Obstacle {
  const { items, table, key } = entries[0]!;
  const isUpdateOnly = entries.every(({ before, after }) => before && after);
  const columns = isUpdateOnly ? entries.flatMap(({ after }) => Object.keys(after!)) : undefined;
  const isItself = noun === nounOf(items[0]!);
  return { items, problem: isItself ? problem : `collides: its ${noun} ${problem}`, row: { table, key, columns } };
}
