import { groupBy, type Db } from '../../../core/index.js';
import type { Row } from '../domain.js';
import { Collision } from './collision.js';
import type { Step } from './plan.js';
import { differences } from './rewind.js';

/** SQLSTATE codes. */
const BROKEN_RULES: Record<string, string> = {
  '23503': 'depends on something that is gone, or has something newer depending on it',
  '23505': 'would take a name or a place that something else has taken since',
};

/** Writes one table's steps, in a statement for each sort of step however many rows there are. */
export class TableWriter<Columns extends object = Row> {
  constructor(
    private readonly db: Db,
    private readonly table: string,
    private readonly steps: readonly Step<Columns>[],
  ) {}

  /** Rows come back under their old ids, at a version that nobody has seen. */
  async restore(): Promise<void> {
    const steps = this.steps.filter(({ from, to }) => !from && to);
    // A row that an earlier release deleted lacks the columns added since, which must get their defaults.
    for (const [columns, alike] of groupBy(steps, ({ to }) => listed(Object.keys(to!)))) {
      const rows = alike.map(({ to }) => stamped(to!));
      await this.run(`INSERT INTO ${this.table} (${columns}) SELECT ${columns} FROM ${this.given}`, alike, rows);
    }
  }

  async update(): Promise<void> {
    const changed = ({ from, to }: Step<Columns>): string[] => (from && to ? differences(from as Row, to as Row) : []);
    const steps = this.steps.filter((step) => changed(step).length > 0);
    if (steps.length === 0) return;
    const stamps = ['version', 'updated_at'].filter((column) => column in steps[0]!.row);
    const settings = [...new Set(steps.flatMap(changed)), ...stamps].map((name) => `"${name}" = given."${name}"`);
    const rows = steps.map(({ from, to }) => stamped({ ...from, ...to }, from!));
    await this.run(
      `UPDATE ${this.table} t SET ${settings.join(', ')} FROM ${this.given} WHERE ${this.sameKey}`,
      steps,
      rows,
    );
  }

  async remove(): Promise<void> {
    const steps = this.steps.filter(({ from, to }) => from && !to);
    if (steps.length === 0) return;
    const keys = steps.map(({ entries }) => entries[0]!.key);
    await this.run(`DELETE FROM ${this.table} t USING ${this.given} WHERE ${this.sameKey}`, steps, keys);
  }

  /** For a table whose steps need no others in between. */
  async writeAll(): Promise<void> {
    await this.remove();
    await this.update();
    await this.restore();
  }

  private get given(): string {
    return `jsonb_populate_recordset(null::${this.table}, $1) given`;
  }

  private get sameKey(): string {
    const columns = Object.keys(this.steps[0]!.entries[0]!.key);
    return columns.map((column) => `t."${column}" = given."${column}"`).join(' AND ');
  }

  private async run(sql: string, steps: readonly Step<Columns>[], rows: object[]): Promise<void> {
    await this.db.rows(sql, [JSON.stringify(rows)]).catch((error: { code?: string }) => {
      const problem = BROKEN_RULES[error.code ?? ''];
      if (!problem) throw error;
      const items = steps.flatMap(({ entries }) => entries.find((entry) => !entry.incidental)?.items ?? []);
      throw new Collision([{ items, problem: steps.length > 1 ? `or one undone with it ${problem}` : problem }]);
    });
  }
}

function listed(columns: string[]): string {
  return columns.map((column) => `"${column}"`).join(', ');
}

function stamped(row: object, latest: object = row): object {
  if (!('version' in latest)) return row;
  return { ...row, version: Number(latest.version) + 1, updated_at: new Date().toISOString() };
}
