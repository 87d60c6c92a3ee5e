import { Injectable } from '@nestjs/common';
import {
  ExtensionPoint,
  Extensions,
  groupBy,
  reasonToRefuse,
  quote,
  Refusal,
  type Context,
  type ItemKind,
  type Permission,
} from '../../core/index.js';
import type { Item, ItemEventData } from './items.dto.js';

/** An item as it is stored: by a block's id, a card's id or a node's key, none of which ever changes. */
export interface ItemRef {
  kind: ItemKind;
  ref: string;
}

export type KnownItem = Item & ItemRef;

export interface ItemEvent {
  subject: string;
  data: ItemEventData;
}

/** What a module implements so that its own kind of item can be named and linked. */
export interface ItemSource {
  kind: ItemKind;
  /** What it takes to read such things directly. */
  permission: Permission;
  recognises(name: string): boolean;
  /** Returns the ref that one of its names stands for. What it names need not exist. */
  refOf(context: Context, name: string): Promise<string | undefined>;
  /** Returns those of the refs that exist and that the actor may see. */
  describe(context: Context, refs: string[]): Promise<KnownItem[]>;
  /** Refuses an actor who may only read it. Without this, whoever may see it and may write at all may change it. */
  requireEditor?(context: Context, ref: string): Promise<unknown>;
  /** Returns the subject and data of an event about it, as those who follow its module expect them. */
  eventAbout(item: KnownItem): ItemEvent;
}

export const ItemSource = new ExtensionPoint<ItemSource>('ItemSource');

export function identityOf({ kind, ref }: ItemRef): string {
  return `${kind}:${ref}`;
}

/** Blocks, cards and nodes under one way of naming them, for modules that cannot import the one that owns each. */
@Injectable()
export class Items {
  constructor(private readonly extensions: Extensions) {}

  sourceOf({ kind }: Pick<ItemRef, 'kind'>): ItemSource {
    return this.extensions.all(ItemSource).find((source) => source.kind === kind)!;
  }

  /** Returns what a name stands for, even if it is gone, or undefined for a card that never existed. */
  async identify(context: Context, name: string, argument: string): Promise<ItemRef | undefined> {
    const source = this.extensions.all(ItemSource).find((candidate) => candidate.recognises(name));
    if (!source) {
      const forms = "a card's ref such as ACME-42, block:UUID, or a node's key such as manual/decision/use-postgres";
      throw new Refusal('invalid', `\`${argument}\` ${quote(name)} must be ${forms}.`);
    }
    const reason = reasonToRefuse(context.actor, source.permission, false);
    if (reason) throw new Refusal('forbidden', reason);
    const ref = await source.refOf(context, name);
    return ref === undefined ? undefined : { kind: source.kind, ref };
  }

  async get(context: Context, name: string, argument: string): Promise<KnownItem> {
    const identified = await this.identify(context, name, argument);
    const [item] = (await this.describe(context, identified ? [identified] : [])).values();
    if (item) return item;
    throw new Refusal('not_found', `\`${argument}\` ${quote(name)} is not an item that you can reach. Search for it.`);
  }

  /** Returns those that the actor may see, by `identityOf`. */
  async describe(context: Context, refs: readonly ItemRef[]): Promise<Map<string, KnownItem>> {
    const known = new Map<string, KnownItem>();
    for (const [kind, group] of groupBy(refs, (item) => item.kind)) {
      const source = this.sourceOf({ kind });
      if (reasonToRefuse(context.actor, source.permission, false)) continue;
      const found = await source.describe(context, [...new Set(group.map(({ ref }) => ref))]);
      for (const item of found) known.set(identityOf(item), item);
    }
    return known;
  }
}
