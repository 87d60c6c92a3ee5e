import { Injectable } from '@nestjs/common';
import {
  cutPage,
  groupBy,
  pageSize,
  resumeAfter,
  type Context,
  type PageInput,
  type Pass,
} from '../../../core/index.js';
import { Database } from '../../../platform/index.js';
import { ItemLinks } from '../../items/index.js';
import { foldName } from '../areas/area-names.js';
import { lockArrangement } from '../ranking.js';
import { ImportedBlockers } from './blockers.js';
import { CardImport } from './card-import.js';
import { findOutgoing, findSizes, type OutgoingCard } from './export.repository.js';
import { Filing } from './filing.js';
import { findByKeyPrefix, findListed, findMemberNames, planForProbes, type ListedCard } from './import.repository.js';
import { IndexDeferral, type FileSize } from './index-deferral.js';
import { ImportedParents } from './parents.js';
import type { ImportLog } from './portable-card.js';

/** A page ends with the card that takes its texts past this. */
const PAGE_BYTES = 2_000_000;
/** From this many cards, checking foreign keys in bulk saves more than it costs to set up. */
const BULK_CARDS = 1000;
const FILLED_TABLES = ['slices', 'slice_activity', 'imported_cards'];

interface FileTerms {
  /** Completes "Imported from". */
  source: string;
  log: ImportLog;
  size: FileSize;
}

/** Takes cards into and out of a workspace in bulk. */
@Injectable()
export class CardPorter {
  constructor(
    private readonly database: Database,
    private readonly links: ItemLinks,
  ) {}

  /** `feed` gives the import all of its file's cards. */
  async import(pass: Pass, file: FileTerms, feed: (cards: Pick<CardImport, 'write'>) => Promise<void>): Promise<void> {
    const cards = await this.begin(pass, file);
    const run = (): Promise<void> => feed(cards).then(() => cards.finish());
    if (pass.isPreview || file.size.length < BULK_CARDS) return run();
    return pass.step(({ db }) => this.database.keepingKeysInBulk(db, 'INSERT', FILLED_TABLES, run));
  }

  /** Finds a member's id by their email, or by a name that only they have. */
  async memberFinder(context: Context): Promise<(who: string) => string | undefined> {
    const byName = groupBy(await findMemberNames(context), ({ known }) => foldName(known));
    return (who) => {
      const members = byName.get(foldName(who));
      return members?.length === 1 ? members[0]!.id : undefined;
    };
  }

  /** Returns the imported cards that have one of the titles, and a key with this beginning. */
  importedUnder(context: Context, prefix: string, titles: string[]): Promise<{ key: string; title: string }[]> {
    return findByKeyPrefix(context, prefix, titles);
  }

  /** Returns every card that was imported under a key with this beginning. */
  listedUnder(context: Context, prefix: string): Promise<ListedCard[]> {
    return findListed(context, prefix);
  }

  /** Pages go by number, so that no move between two pages can hide a card or repeat it. */
  async exportPage(context: Context, input: PageInput): Promise<{ cards: OutgoingCard[]; cursor?: string }> {
    const [afterNumber] = resumeAfter(input, [0] as [number]);
    const sizes = await findSizes(context, afterNumber, pageSize(input) + 1);
    let total = 0;
    const fitting = sizes.findIndex(({ bytes }) => (total += bytes) > PAGE_BYTES) + 1 || Infinity;
    const { rows, cursor } = cutPage(sizes, { limit: Math.min(fitting, pageSize(input)) }, ({ number }) => [number]);
    const ids = rows.map(({ id }) => id);
    return { cards: await findOutgoing(context, ids), cursor };
  }

  private begin(pass: Pass, { source, log, size }: FileTerms): Promise<CardImport> {
    return pass.step(async (context) => {
      if (!pass.isPreview) {
        lockArrangement(context);
        this.links.lockBlockers(context);
        await planForProbes(context);
      }
      const members = new Set((await findMemberNames(context)).map(({ id }) => id));
      const [filing, blockers] = [await Filing.read(context), new ImportedBlockers(pass, this.links, log)];
      const parents = new ImportedParents(pass, source, log);
      const indexes = new IndexDeferral(this.database, size);
      return new CardImport(pass, source, log, { members, filing, blockers, parents, indexes });
    });
  }
}
