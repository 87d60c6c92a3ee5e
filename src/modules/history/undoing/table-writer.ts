import type { Db, Shape } from '../../../core/index.js';
import { Collision } from './collision.js';
import type { Step } from './plan.js';
import { differences } from './rewind.js';

/** SQLSTATE codes. */
const BROKEN_RULES: Record<string, string> = {
  '23503': 'depends on something that is gone, or has something newer depending on it',
  '23505': 'would take a name or a place that something else has taken since',
};

/** Runs a write of these steps, and reports a foreign key or a unique value that it breaks as a collision. */
export function writeOrCollide<T>(steps: readonly Pick<Step, 'entries'>[], write: Promise<T>): Promise<T> {
  return write.catch((error: { code?: string }) => {
    const problem = BROKEN_RULES[error.code ?? ''];
    if (!problem) throw error;
    const items = steps.flatMap(({ entries }) => entries.find((entry) => !entry.incidental)?.items ?? []);
    throw new Collision([{ items, problem: steps.length > 1 ? `or one undone with it ${problem}` : problem }]);
  });
}

/** Writes the steps of a table that has no rules of its own, in one statement for each sort of step. */
export class TableWriter<Columns extends object> {
  constructor(
    private readonly db: Db,
    private readonly entity: Shape<Columns>,
    private readonly steps: readonly Step<Columns>[],
  ) {}

  /** Rows come back under their old ids, at a version that nobody has seen. */
  restore(): Promise<void> {
    const steps = this.steps.filter(({ from, to }) => !from && to);
    const rows = steps.map(({ to }) => ({ ...to!, ...stampsAfter(to!) }));
    return writeOrCollide(steps, this.db.table(this.entity).insertMany(rows));
  }

  update(): Promise<void> {
    const changed = ({ from, to }: Step<Columns>): string[] => (from && to ? differences(from, to) : []);
    const steps = this.steps.filter((step) => changed(step).length > 0);
    const names = [...new Set(steps.flatMap(changed))] as (keyof Columns)[];
    const rows = steps.map(({ from, to, entries }) => {
      const row = { ...from!, ...to };
      return {
        ...entries[0]!.key,
        ...Object.fromEntries(names.map((name) => [name, row[name]])),
        ...stampsAfter(from!),
      };
    });
    return writeOrCollide(steps, this.db.table(this.entity).updateMany(rows as Partial<Columns>[]));
  }

  remove(): Promise<void> {
    const steps = this.steps.filter(({ from, to }) => from && !to);
    return writeOrCollide(steps, this.db.table(this.entity).deleteMany(steps.map(({ from }) => from!)));
  }

  /** For a table whose steps need no others in between. */
  async writeAll(): Promise<void> {
    await this.remove();
    await this.update();
    await this.restore();
  }
}

function stampsAfter(row: object): object {
  return 'version' in row ? { version: Number(row.version) + 1, updatedAt: new Date().toISOString() } : {};
}
