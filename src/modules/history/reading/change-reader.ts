import { Injectable } from '@nestjs/common';
import {
  cutPage,
  fetchLongPage,
  pageSize,
  quote,
  Refusal,
  resumeAfter,
  type Context,
  type Db,
} from '../../../core/index.js';
import { HistoryDomains } from '../domain.js';
import type { ChangeDetail, GetChangeInput, ListChangesInput } from '../history.dto.js';
import type { RecordedChange, RecordedChangePage } from '../history.dto.js';
import { scopesAt, type Scopes } from '../scopes.js';
import type { Entry, Row, TableRules } from '../tables.js';
import { findChanges, getChangeRow, type ChangeRow } from './changes.repository.js';
import { visibleEntries } from './entries.repository.js';
import { LongValues } from './long-values.js';
import { Outlines } from './outlines.js';

/** Columns that mean nothing outside the database. */
const BOOKKEEPING = new Set(['workspaceId', 'seq', 'slot', 'foldedName', 'base', 'baseSrc']);

@Injectable()
export class ChangeReader {
  constructor(
    private readonly domains: HistoryDomains,
    private readonly outlines: Outlines,
  ) {}

  async list(context: Context, input: ListChangesInput): Promise<RecordedChangePage> {
    const { item, since, key, run } = input;
    const scopes = await this.domains.scopes(context);
    const items = item === undefined ? undefined : [await this.identify(context, item)];
    const beforeSeq = resumeAfter(input, [0])[0] || undefined;
    const found = await findChanges(context, { scopes, items, since, key, run, beforeSeq, limit: pageSize(input) + 1 });
    const { rows, cursor } = cutPage(found, input, (change) => [change.seq]);
    return { changes: await this.describe(context, rows, scopes), cursor };
  }

  async get(context: Context, input: GetChangeInput): Promise<ChangeDetail> {
    const scopes = await this.domains.scopes(context);
    const [change] = await this.describe(context, [await getChangeRow(context, input.id, scopes)], scopes);
    return { ...change!, ...(await this.editsOf(context, input, scopesAt(scopes, change!.at))) };
  }

  private async identify(context: Context, name: string): Promise<string> {
    const item = await this.domains.identify(context, name);
    if (item) return item;
    throw new Refusal(
      'invalid',
      `\`item\` ${quote(name)} cannot name an item. Send a card's ref, a node's key, block:UUID or board:UUID.`,
    );
  }

  private async describe(context: Context, rows: ChangeRow[], scopes: Scopes): Promise<RecordedChange[]> {
    const ids = rows.map((row) => row.id);
    const outlines = await this.outlines.of(context, ids, scopes);
    return rows.map(({ seq: _seq, undoneBy, ...change }, index) => ({
      ...change,
      ...outlines[index]!,
      undone: undoneBy !== null,
    }));
  }

  private async editsOf(
    context: Context,
    input: GetChangeInput,
    scopes: string[],
  ): Promise<Pick<ChangeDetail, 'edits' | 'cursor'>> {
    const { tables } = this.domains;
    const { rows, cursor } = await fetchLongPage(
      input,
      0,
      ({ seq }: Entry) => seq,
      async (afterSeq, limit) =>
        withLongValues(context.db, await visibleEntries(context.db, { id: input.id, scopes, afterSeq, limit })),
    );
    const labelOf = await this.domains.labels(
      context,
      rows.map(({ items }) => items[0]!),
    );
    const readable = new Set(scopes);
    const edits = rows.map(({ table, key, before, after, items }) => {
      const rules = tables[table]!;
      const show = (columns: Row | null): Row | null => columns && shown(columns, rules, readable);
      const branch = key.branch as string | undefined;
      return { item: labelOf(items[0]!).item, part: rules.noun, branch, before: show(before), after: show(after) };
    });
    return { edits, cursor };
  }
}

async function withLongValues(db: Db, oldestFirst: Entry[]): Promise<Entry[]> {
  const newestFirst = oldestFirst.toReversed();
  const entries: Entry[] = [];
  for await (const entry of (await LongValues.of(db, newestFirst)).whole(newestFirst)) entries.unshift(entry);
  return entries;
}

function shown(row: Row, rules: TableRules, scopes: ReadonlySet<string>): Row {
  return Object.fromEntries(
    Object.entries(rules.conceal?.(row, scopes) ?? row).filter(([name]) => !BOOKKEEPING.has(name)),
  );
}
