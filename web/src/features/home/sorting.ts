import type { Answer } from '../../api/request';
import type { RowFragment } from '../cards/fragments.generated';
import type { HomeCardsQuery, HomeDigestQuery, HomeWorkQuery, SomeInstancesFragment } from './home.generated';

export type Standing = Answer<HomeCardsQuery> & Answer<HomeWorkQuery> & Answer<HomeDigestQuery>;
export type Instance = SomeInstancesFragment['instances'][number];
export type Branch = Standing['branches']['branches'][number];

/** What Home shows of each list. */
export interface Sorted {
  toReview: Standing['toReview']['slices'];
  stuck: Instance[];
  conflicted: Branch[];
  held: RowFragment[];
  failing: RowFragment[];
  waiting: Instance[];
  running: Instance[];
  toDefine: RowFragment[];
  toDesign: RowFragment[];
  shipped: Standing['digest']['shipped'];
}

export const keyOfCard = ({ ref }: { ref: string }): string => `cards/slice/${ref}`;

/** Gives each card to the first list that has it. An instance or a branch stands for the card that it is about. */
export function sortOut(standing: Standing): Sorted {
  const shown = new Set(standing.questions.questions.map(keyOfCard));
  function unshown<Item>(items: Item[], keyOf: (item: Item) => string | null): Item[] {
    const fresh = items.filter((item) => !shown.has(keyOf(item) ?? ''));
    for (const key of fresh.map(keyOf)) if (key?.startsWith('cards/')) shown.add(key);
    return fresh;
  }
  const cards = <Card extends RowFragment>(some: Card[]): Card[] => unshown(some, keyOfCard);
  const instances = (page: SomeInstancesFragment): Instance[] => unshown(page.instances, ({ subject }) => subject);
  const conflicted = standing.branches.branches.filter(({ conflictCount }) => conflictCount > 0);
  return {
    toReview: cards(standing.toReview.slices),
    stuck: instances(standing.stuck),
    conflicted: unshown(conflicted, ({ workItem }) => workItem),
    held: cards(standing.held.slices),
    failing: cards(standing.digest.failing),
    waiting: instances(standing.waiting),
    running: instances(standing.running),
    toDefine: cards(standing.toDefine.slices),
    toDesign: cards(standing.toDesign.slices),
    shipped: cards(standing.digest.shipped),
  };
}
