// What no undo takes off a card: its decisions, its notes and a claim on it.
import { quote, reasonToRefuse, type Context } from '../../../core/index.js';
import type { Leftover, UndoneWork } from '../../history/index.js';
import { findSummaries } from '../cards/slices.repository.js';
import { READ_CARDS } from '../permissions.js';
import { findHeldByKey, findStanding } from './undo.repository.js';

export async function leftoversOf(context: Context, { changeIds, key }: UndoneWork): Promise<Leftover[]> {
  if (reasonToRefuse(context.actor, READ_CARDS, false)) return [];
  const written = await findStanding(context, changeIds);
  const held = key ? await findSummaries(context, await findHeldByKey(context, key)) : [];
  return [
    ...written.map(({ id, sliceId, kind, opening }): Leftover => ({
      kind,
      item: `slice:${sliceId}`,
      predicate: `keeps the ${kind} ${quote(opening)}${kind === 'decision' ? '. Withdraw it if it is wrong' : ''}`,
      ...(kind === 'decision' && { decision: id }),
    })),
    ...held.flatMap(({ id, holder }): Leftover[] =>
      holder ? [{ kind: 'claim', item: `slice:${id}`, predicate: `is still held by ${quote(holder.agent)}` }] : [],
    ),
  ];
}
