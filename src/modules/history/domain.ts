import { Injectable } from '@nestjs/common';
import { ExtensionPoint, Extensions, reasonToRefuse, type Context, type Permission } from '../../core/index.js';
import type { Scopes } from './scopes.js';
import type { UndoStay } from './history.dto.js';
import type { Entry, ItemLabel, RecordedTable } from './tables.js';
import type { Plan } from './undoing/plan.js';

/** The work that an undo was asked to take back. */
export interface UndoneWork {
  changeIds: readonly string[];
  /** Where it is all that a key did. */
  key?: string;
}

/** Something that an undo leaves. Its `item` is a stored name. */
export interface Leftover extends Omit<UndoStay, 'title' | 'text'> {
  /** Follows the item's name, as in "is still held". */
  predicate: string;
}

/** What a module tells history, so that its changes can be read and undone without history knowing its rules. */
export interface HistoryDomain {
  tables: readonly RecordedTable[];
  /** Reading its history takes `read`, and undoing it `write`. */
  permissions: { read: Permission; write: Permission };
  /** The scopes that the actor may read. A plain list opens the whole past of each. */
  scopes?(context: Context): Promise<string[] | Scopes>;
  /** The stored form of a caller's name for an item, or undefined if the name is not of this domain's sort. */
  identify?(context: Context, name: string): Promise<string | undefined>;
  /** Labels those of the items that are its own, deleted ones too. */
  label?(context: Context, items: readonly string[]): Promise<ItemLabel[]>;
  /** Picks, among all the entries of an undo, its own that only followed from others. */
  incidental?(entries: readonly Entry[]): Entry[];
  /** Takes the domain's locks, and refuses an actor who may not write what the entries name. */
  lockForUndo(context: Context, entries: readonly Entry[]): Promise<void>;
  /** Writes the plan's steps under the domain's rules, and emits its events. */
  revert(context: Context, plan: Plan): Promise<void>;
  /** For rules that look into other domains. It runs once all of them have written. */
  verify?(context: Context, plan: Plan): Promise<void>;
  /** What is left of the work once an undo has written, because no undo removes it. */
  leftovers?(context: Context, work: UndoneWork): Promise<Leftover[]>;
}

export const HistoryDomain = new ExtensionPoint<HistoryDomain>('HistoryDomain');

@Injectable()
export class HistoryDomains {
  constructor(private readonly extensions: Extensions) {}

  get all(): readonly HistoryDomain[] {
    return this.extensions.all(HistoryDomain);
  }

  /** By name. */
  get tables(): Record<string, RecordedTable> {
    return Object.fromEntries(this.all.flatMap((domain) => domain.tables.map((table) => [table.name, table])));
  }

  async scopes(context: Context): Promise<Scopes> {
    const scopes = {};
    for (const domain of this.all) {
      if (reasonToRefuse(context.actor, domain.permissions.read, false)) continue;
      const own = (await domain.scopes?.(context)) ?? [];
      Object.assign(scopes, Array.isArray(own) ? Object.fromEntries(own.map((scope) => [scope, 0])) : own);
    }
    return scopes;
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
