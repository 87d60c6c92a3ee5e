import { Injectable } from '@nestjs/common';
import { Extends, type Context } from '../../../core/index.js';
import { HistoryDomain, idsOfKind, recorded } from '../../history/index.js';
import type { Entry, ItemLabel, Leftover, Plan, UndoneWork } from '../../history/index.js';
import { ItemLinks } from '../../items/index.js';
import { ActivityEntity } from '../activity/activity.entity.js';
import { AreaEntity } from '../areas/area.entity.js';
import { byField, COLUMN_LABELS } from '../cards/card-fields.js';
import { SliceEntity } from '../cards/slice.entity.js';
import { ImportedCardEntity } from '../importing/imported-card.entity.js';
import { READ_CARDS, WRITE_CARDS } from '../permissions.js';
import { CheckEntity, VerificationEntity } from '../proof/proof.entity.js';
import { lockAskedCards, QUESTION_TABLES } from '../questions/question-undo.js';
import { lockArrangement } from '../ranking.js';
import { parseSliceName } from '../refs/refs.js';
import { CardUndo } from './card-undo.js';
import { rewindRecord } from './import-undo.js';
import { leftoversOf } from './leftovers.js';
import { requirePartsSound } from './parent-undo.js';
import { lockCheckedCards } from './proof-undo.js';
import { findIdOfRef, findLabels } from './undo.repository.js';
import { ACTIVITY_WORDS, AREA_WORDS, CARD_WORDS, CHECK_WORDS, VERIFICATION_WORDS } from './card-words.js';

const CARDS = 'cards';

const REPORTED = ['status', 'commit', 'reportedFor', 'url', 'summary', 'authorId', 'keyId', 'keyKind', 'at'];

const TABLES = [
  recorded(AreaEntity, {
    noun: 'area',
    words: AREA_WORDS,
    place: { items: ['area:{id}'], scopes: [CARDS] },
    fields: { name: 'name', foldedName: 'name', description: 'description' },
    secondary: ['rank'],
  }),
  recorded(SliceEntity, {
    noun: 'card',
    words: CARD_WORDS,
    place: { items: ['slice:{id}'], scopes: [CARDS] },
    fields: COLUMN_LABELS,
    unrecorded: ['lane', 'stage', 'proof', 'checkResults', 'checkHold', 'owedChecks', 'head', 'hasCode'],
    secondary: ['rank', 'closedAt', 'evidenceOutdated', 'doneWhenState', 'shippedProof', 'override'],
  }),
  recorded(VerificationEntity, {
    noun: 'record of evidence',
    words: VERIFICATION_WORDS,
    place: { items: ['slice:{sliceId}'], scopes: [CARDS], effect: 'touched' },
  }),
  recorded(CheckEntity, {
    noun: 'check',
    words: CHECK_WORDS,
    place: { items: ['slice:{sliceId}'], scopes: [CARDS], effect: 'changed' },
    fields: byField(REPORTED, () => 'checks'),
  }),
  ...QUESTION_TABLES,
  recorded(ActivityEntity, {
    noun: 'activity',
    words: ACTIVITY_WORDS,
    place: { items: ['slice:{sliceId}'], scopes: [CARDS], effect: 'touched' },
    permanent: true,
  }),
  recorded(ImportedCardEntity, { noun: 'import record', place: null, reusesKeys: true, reconcile: rewindRecord }),
];

/** Cards and areas, as history sees them. */
@Injectable()
@Extends(HistoryDomain)
export class CardHistory implements HistoryDomain {
  readonly tables = TABLES;
  readonly permissions = { read: READ_CARDS, write: WRITE_CARDS };

  constructor(
    private readonly undo: CardUndo,
    private readonly links: ItemLinks,
  ) {}

  async scopes(): Promise<string[]> {
    return [CARDS];
  }

  async identify(context: Context, name: string): Promise<string | undefined> {
    if (/^area:\d+$/.test(name)) return name;
    const parsed = parseSliceName(name);
    if (!parsed) return undefined;
    if ('id' in parsed) return `slice:${parsed.id}`;
    return `slice:${(await findIdOfRef(context, parsed.key, parsed.number)) ?? name}`;
  }

  label(context: Context, items: readonly string[]): Promise<ItemLabel[]> {
    return findLabels(context, idsOfKind('slice', items), idsOfKind('area', items));
  }

  incidental(entries: readonly Entry[]): Entry[] {
    return entries.filter(({ table }) => table === 'imported_cards');
  }

  async lockForUndo(context: Context, entries: readonly Entry[]): Promise<void> {
    lockArrangement(context);
    this.links.lockBlockers(context);
    await lockCheckedCards(context, entries);
    await lockAskedCards(context, entries);
  }

  revert(context: Context, plan: Plan): Promise<void> {
    return this.undo.revert(context, plan);
  }

  async verify(context: Context, plan: Plan): Promise<void> {
    await this.undo.requireNoBlockersLeft(context, plan);
    await requirePartsSound(context, plan.steps(SliceEntity));
  }

  leftovers(context: Context, work: UndoneWork): Promise<Leftover[]> {
    return leftoversOf(context, work);
  }
}
