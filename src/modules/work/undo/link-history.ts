import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Context, ItemKind, Permission } from '../../../core/index.js';
import { collideOn, HistoryDomains, TableWriter } from '../../history/index.js';
import type { Entry, HistoryDomain, Plan } from '../../history/index.js';
import { BLOCKS, identityOf, ItemLinks, Items, type ItemRef, type LinkDraft } from '../../items/index.js';
import { announceLink } from '../links/link-events.js';

interface LinkColumns {
  from_kind: ItemKind;
  from_ref: string;
  relation: string;
  to_kind: ItemKind;
  to_ref: string;
}

const READ: Permission = { role: 'viewer', reach: 'workspace', toolset: 'work' };

/** Links between items, as history sees them. It takes the scopes of both ends to see one. */
@Injectable()
export class LinkHistory implements HistoryDomain, OnModuleInit {
  readonly tables = { item_links: { noun: 'link', secondary: ['seq'] } };
  readonly permissions = { read: READ, write: { ...READ, role: 'editor' as const } };

  constructor(
    private readonly domains: HistoryDomains,
    private readonly items: Items,
    private readonly links: ItemLinks,
  ) {}

  onModuleInit(): void {
    this.domains.register(this);
  }

  async admit(context: Context, entries: readonly Entry[]): Promise<void> {
    const links = entries.map(({ before, after }) => toLink((before ?? after) as unknown as LinkColumns));
    if (links.some(({ relation }) => relation === BLOCKS)) await this.links.lockBlockers(context);
    const sources = await this.items.describe(
      context,
      links.map(({ from }) => from),
    );
    // One block answers for its whole map.
    const samples = new Map([...sources.values()].map((item) => [item.boardId ?? item.kind, item]));
    for (const item of samples.values()) await this.items.sourceOf(item).requireEditor?.(context, item.ref);
  }

  async revert({ db }: Context, plan: Plan): Promise<void> {
    await new TableWriter(db, 'item_links', plan.steps('item_links')).writeAll();
  }

  /** By now the ends that the same undo brings back are there. */
  async verify(context: Context, plan: Plan): Promise<void> {
    const links = plan.steps<LinkColumns>('item_links').map(({ to, row }) => ({ ...toLink(row), restored: !!to }));
    for (const { from, relation, to, restored } of links) {
      if (restored && relation === BLOCKS) await this.links.requireNoCycle(context, from, to);
    }
    const known = await this.items.describe(
      context,
      links.flatMap(({ from, to }) => [from, to]),
    );
    const blockers = links.filter(({ relation, restored }) => restored && relation === BLOCKS);
    const ends = blockers.flatMap(({ from, to }) => [identityOf(from), identityOf(to)]);
    collideOn(
      ends.filter((end) => !known.has(end)),
      'was deleted since, so it can neither block nor wait',
    );
    const described = (end: ItemRef): ItemRef => known.get(identityOf(end)) ?? end;
    for (const { from, relation, to, restored } of links) {
      const link = { from: described(from), relation, to: described(to) };
      announceLink(context, this.items, link, restored ? 'added' : 'removed');
    }
  }
}

function toLink({ from_kind, from_ref, relation, to_kind, to_ref }: LinkColumns): LinkDraft {
  return { from: { kind: from_kind, ref: from_ref }, relation, to: { kind: to_kind, ref: to_ref } };
}
