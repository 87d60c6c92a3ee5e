// What a module tells history, so that its changes can be read and undone without history knowing its rules.
import { Injectable } from '@nestjs/common';
import { objectionTo, type Context, type Permission } from '../../core/index.js';
import type { Plan } from './undoing/plan.js';

/** A row as history keeps it: JSON, under the names of its columns. */
export type Row = Record<string, unknown>;

/** What one statement did to one row. An insert has no `before`, a delete no `after`, an update only what differs. */
export interface Entry {
  changeId: string;
  operation: string;
  table: string;
  key: Row;
  before: Row | null;
  after: Row | null;
  /** What it belongs to, as stored: `block:UUID`, `slice:ID`, `node:KEY` and so on. */
  items: string[];
  /** A reader needs all of these: `cards`, `knowledge`, or a map's `board:UUID`. With none, nobody reads it. */
  scopes: string[];
  /** It only followed from something else in its change. It needs no access of its own, and never collides. */
  incidental?: boolean;
}

export interface TableRules {
  /** What a person calls one of its rows. */
  noun: string;
  /** What a person calls its columns. A summary names them, if an edit set no others. */
  fields?: Record<string, string>;
  /** Columns that history does not record. */
  unrecorded?: readonly string[];
  /** Columns that move as a side effect. They collide only with a change that set nothing else. */
  secondary?: readonly string[];
  /** Undo never takes back the adding of a row. */
  permanent?: boolean;
  /** The row without the entry's work, where a later edit overlaps it; undefined if they do collide. */
  reconcile?(entry: Entry, row: Row): Row | undefined;
  /** The columns as a reader with these scopes may see them. */
  conceal?(columns: Row, scopes: ReadonlySet<string>): Row;
}

export interface ItemLabel {
  stored: string;
  /** As callers name it. */
  item: string;
  title: string;
}

export interface HistoryDomain {
  tables: Record<string, TableRules>;
  /** Reading its history takes `read`, and undoing it `write`. */
  permissions: { read: Permission; write: Permission };
  /** The scopes that the actor may read. */
  scopes?(context: Context): Promise<string[]>;
  /** The stored form of a caller's name for an item, or undefined if the name is not of this domain's sort. */
  identify?(context: Context, name: string): Promise<string | undefined>;
  /** Labels those of the items that are its own, deleted ones too. */
  label?(context: Context, items: readonly string[]): Promise<ItemLabel[]>;
  incidental?(entries: readonly Entry[]): Entry[];
  /** Takes the domain's locks, and refuses an actor who may not write what the entries name. */
  admit(context: Context, entries: readonly Entry[]): Promise<void>;
  /** Writes the plan's steps under the domain's rules, and emits its events. */
  revert(context: Context, plan: Plan): Promise<void>;
  /** For rules that look into other domains. It runs once all of them have written. */
  verify?(context: Context, plan: Plan): Promise<void>;
}

@Injectable()
export class HistoryDomains {
  readonly all: HistoryDomain[] = [];

  /** Call it from `onModuleInit`. The changes of a table that no domain names are never shown or undone. */
  register(domain: HistoryDomain): void {
    this.all.push(domain);
  }

  get tables(): Record<string, TableRules> {
    return Object.assign({}, ...this.all.map((domain) => domain.tables));
  }

  async scopes(context: Context): Promise<string[]> {
    const scopes: string[][] = [];
    for (const domain of this.all) {
      if (objectionTo(context.actor, domain.permissions.read, false)) continue;
      scopes.push((await domain.scopes?.(context)) ?? []);
    }
    return scopes.flat();
  }

  async identify(context: Context, name: string): Promise<string | undefined> {
    for (const domain of this.all) {
      const item = await domain.identify?.(context, name);
      if (item) return item;
    }
    return undefined;
  }

  /** The caller has checked that the actor may see the items. One that no domain labels goes by its stored name. */
  async labels(context: Context, items: readonly string[]): Promise<(stored: string) => Omit<ItemLabel, 'stored'>> {
    const labels = new Map<string, Omit<ItemLabel, 'stored'>>();
    const distinct = [...new Set(items)];
    for (const domain of this.all) {
      for (const { stored, ...label } of (await domain.label?.(context, distinct)) ?? []) labels.set(stored, label);
    }
    return (stored) => labels.get(stored) ?? { item: stored, title: stored.slice(stored.indexOf(':') + 1) };
  }
}

/** The ids of the stored items of one kind. */
export function idsOfKind(kind: string, items: readonly string[]): string[] {
  return [...new Set(items)].filter((item) => item.startsWith(`${kind}:`)).map((item) => item.slice(kind.length + 1));
}
