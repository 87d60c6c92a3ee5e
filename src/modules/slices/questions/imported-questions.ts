import type { Context } from '../../../core/index.js';
import type { IncomingCard } from '../importing/portable-card.js';
import { QuestionEntity } from './question.entity.js';

interface Arrival {
  card: IncomingCard;
  found?: object;
  written: { card: { id: number } };
}

/** A file cannot vouch for who asked whom, so the importer asks and is asked. The import's own event stands for them. */
export function askImported({ db, actor }: Context, arrivals: readonly Arrival[]): Promise<void> {
  const people = {
    workspaceId: actor.workspace.id,
    toId: actor.userId,
    askerId: actor.userId,
    askerKeyId: actor.key.id,
  };
  const rows = arrivals.flatMap(({ card: { questions = [] }, found, written }) =>
    found ? [] : questions.map((asked) => ({ ...asked, ...people, sliceId: written.card.id })),
  );
  return db.table(QuestionEntity).insertMany(rows);
}
