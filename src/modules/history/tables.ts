// What a module tells history about each of its tables.
import { camelCase, snakeCase } from 'change-case';
import { memoized, type Shape } from '../../core/index.js';
import { tableOf } from '../../platform/index.js';
import type { Words } from './telling/words.js';

/** A row, or part of one, under the property names of its entity. */
export type Row = Record<string, unknown>;

/** What one statement did to one row. An insert has no `before`, a delete no `after`, an update only what differs. */
export interface Entry<Columns = Row> {
  changeId: string;
  operation: string;
  seq: number;
  table: string;
  key: Partial<Columns>;
  before: Partial<Columns> | null;
  after: Partial<Columns> | null;
  /** Long columns, for which `before` and `after` hold only an ellipsis until `LongValues` fills them in. */
  patched: string[];
  /** What it belongs to, as stored: `block:UUID`, `slice:ID`, `node:KEY` and so on. */
  items: string[];
  /** A reader needs all of these: `cards`, `knowledge`, or a map's `board:UUID`. With none, nobody reads it. */
  scopes: string[];
  /** It only followed from something else in its change. It needs no access of its own, and never collides. */
  incidental?: boolean;
}

/**
 * A text with the row's properties in braces, such as `slice:{sliceId}`, or SQL in which they stand for their values as
 * text. SQL may also read `entry`, the row of `change_entries`. An item that comes out as null is left out.
 */
export type Template = string | { sql: string };

/** Where a row's changes are listed, and who may see them. */
export interface Placement {
  /** The change has its effect on the first item, and only touches the rest. */
  items: readonly Template[];
  /** A reader needs all of these. */
  scopes: readonly Template[];
  /** By default the first item is added, changed or removed as the row is. SQL can read that as `direct`. */
  effect?: 'changed' | 'touched' | { sql: string };
}

type NameIn<Columns> = keyof Columns & string;

export interface TableRules<Columns = Row> {
  /** What a person calls one of its rows. */
  noun: string;
  /** Null for rows that belong to no item. Those are never shown, and are undone only as `incidental` entries. */
  place: Placement | null;
  /** What a person calls its columns. A summary names them, if an edit set no others. */
  fields?: Partial<Record<NameIn<Columns>, string>>;
  /** How a change says its rows to a person. Every table that has a `place` needs them. */
  words?: Words<Columns>;
  /** Columns that history does not record. */
  unrecorded?: readonly NameIn<Columns>[];
  /** Columns that move as a side effect. They collide only with a change that set nothing else. */
  secondary?: readonly NameIn<Columns>[];
  /** Undo never takes back the adding of a row. */
  permanent?: boolean;
  /** Its keys pass from row to row, so a deletion is planned back even where another row has the key now. */
  reusesKeys?: boolean;
  /** The row without the entry's work, where a later edit overlaps it; undefined if they do collide. */
  reconcile?(entry: Entry<Columns>, row: Columns): Columns | undefined;
  /** The columns as a reader with these scopes may see them. */
  conceal?(columns: Partial<Columns>, scopes: ReadonlySet<string>): Partial<Columns>;
}

export interface RecordedTable extends TableRules {
  entity: Shape;
  name: string;
}

export function recorded<Columns extends object>(
  entity: Shape<Columns>,
  rules: TableRules<NoInfer<Columns>>,
): RecordedTable {
  return { ...(rules as TableRules), entity, name: tableOf(entity) };
}

export function entriesOf<Columns extends object>(entity: Shape<Columns>, entries: readonly Entry[]): Entry<Columns>[] {
  const name = tableOf(entity);
  return entries.filter(({ table }) => table === name) as Entry<Columns>[];
}

export interface ItemLabel {
  stored: string;
  /** As callers name it. */
  item: string;
  title: string;
}

/** The ids of the stored items of one kind. */
export function idsOfKind(kind: string, items: readonly string[]): string[] {
  return [...new Set(items)].filter((item) => item.startsWith(`${kind}:`)).map((item) => item.slice(kind.length + 1));
}

const propertyOf = memoized(camelCase);
const columnOf = memoized(snakeCase);

/** The triggers keep rows under the names of their columns. */
export function toProperties(columns: Row): Row {
  // Adding many properties one by one would make a dictionary, which is several times slower to compare and copy.
  return Object.fromEntries(Object.keys(columns).map((column) => [propertyOf(column), columns[column]]));
}

export function toColumns(properties: object): Row {
  return Object.fromEntries(Object.entries(properties).map(([name, value]) => [columnOf(name), value]));
}
