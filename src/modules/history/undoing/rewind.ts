// How one row is taken back through its entries. Collisions are found by value, so an edit that was itself taken back
// stands in nobody's way.
import { isDeepStrictEqual } from 'node:util';
import { noCase } from 'change-case';
import { listed } from '../../../core/index.js';
import type { Entry, Row, TableRules } from '../tables.js';

/** These move with every write, an undo included. */
const STAMPS = ['version', 'updatedAt'];

export interface Rewound {
  /** Null where the row should not exist. */
  to: Row | null;
  /** The last state in which it did exist on the way back. */
  last: Row | null;
  /** What a later change did that stands in the way, completing "… since". */
  obstacle?: string;
  /** The changes whose entries could not be taken back. */
  blocked: string[];
}

/** `entries` are the row's own, newest first. It goes on past an obstacle, to find all the changes that must stay. */
export async function rewind(
  current: Row | null,
  entries: Iterable<Entry> | AsyncIterable<Entry>,
  rules: TableRules,
): Promise<Rewound> {
  const rewound: Rewound = { to: current, last: current, blocked: [] };
  for await (const entry of entries) {
    const outcome = stepBack(rewound.to, entry, rules);
    if (typeof outcome !== 'string') rewound.to = outcome;
    else if (!entry.incidental) {
      rewound.obstacle ??= outcome;
      rewound.blocked.push(entry.changeId);
    }
    rewound.last = rewound.to ?? rewound.last;
  }
  return rewound;
}

/** The columns of `wanted` that `row` has otherwise. */
export function differences<Columns extends object>(
  row: Columns,
  wanted: Partial<Columns>,
): (keyof Columns & string)[] {
  const names = Object.keys(wanted) as (keyof Columns & string)[];
  return names.filter(
    (name) => row[name] !== wanted[name] && !STAMPS.includes(name) && !isDeepStrictEqual(row[name], wanted[name]),
  );
}

/** The row before the entry, or the obstacle. */
function stepBack(row: Row | null, entry: Entry, rules: TableRules): Row | null | string {
  const { before, after } = entry;
  const primary = (names: string[]): string[] => names.filter((name) => !rules.secondary?.includes(name));
  if (!row) return before && after ? 'was deleted' : before;
  if (!after && rules.reusesKeys) return before;
  if (!after) return primary(differences(row, before!)).length === 0 ? row : 'was added again';
  if (entry.patched.length > 0) return hadChanged(entry.patched, rules);

  const edited = differences(row, after);
  const reconciled = (names: string[]): Row | string => rules.reconcile?.(entry, row) ?? hadChanged(names, rules);
  if (!before) return primary(edited).length === 0 ? null : reconciled(primary(edited));

  const overwritten = edited.filter((name) => !isDeepStrictEqual(row[name], before[name]));
  const colliding = primary(Object.keys(after)).length > 0 ? primary(overwritten) : overwritten;
  if (colliding.length > 0) return reconciled(colliding);
  return { ...row, ...Object.fromEntries(Object.entries(before).filter(([name]) => !edited.includes(name))) };
}

function hadChanged(names: string[], { fields }: TableRules): string {
  return `had its ${listed([...new Set(names.map((name) => fields?.[name] ?? noCase(name)))])} changed`;
}
