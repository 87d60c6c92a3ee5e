import { request } from '~/api';
import { toast } from '~/ui';
import { LatestChangesDocument, UndoDocument, type LatestChangesQuery } from './canvas.generated';
import type { Outbox } from './outbox';

type Change = NonNullable<LatestChangesQuery['changes']>['changes'][number];

/** The map's own settings hold who may see it, which a stray key must not change. */
const PASSED_OVER = new Set([
  'undoChange',
  'createBoard',
  'updateBoard',
  'shareBoard',
  'setBoardMember',
  'removeBoardMember',
]);

/** The ids of the changes that one gesture made, newest first. It is filled once they are sent. */
export type Step = string[];

/**
 * Takes back what the person has changed on a map since opening it, from the server's history. So it covers the
 * panels and dialogs too, and is refused where someone else has built on the change.
 */
export class Undo {
  private readonly since = new Date().toISOString();
  private readonly steps: Step[] = [];

  constructor(
    private readonly boardId: string,
    private readonly userId: string,
    private readonly outbox: Outbox,
  ) {}

  /** The writes that `queue` adds to the outbox will be undone together. */
  asOneStep(queue: () => void): Step {
    const step: Step = [];
    let before: Change | undefined;
    let isMarked = false;
    // A failed look-up only parts the step, and the writes report their own failures.
    const quietly = (work: () => Promise<void>): void => this.outbox.add({ send: () => work().catch(() => {}) });
    quietly(async () => {
      before = await this.latest();
      isMarked = true;
    });
    queue();
    quietly(async () => {
      if (!isMarked) return;
      for await (const { id } of this.standing()) {
        if (id === before?.id) break;
        step.push(id);
      }
      this.steps.push(step);
    });
    return step;
  }

  last(): void {
    this.outbox.add({
      send: async () => {
        const change = await this.latest();
        if (!change) return toast('Nothing to undo since you opened this map. Earlier changes are in its history.');
        await reverse(this.steps.find((step) => step.includes(change.id)) ?? [change.id]);
        toast(`Undone: ${change.summary}`);
      },
    });
  }

  step(step: Step): void {
    this.outbox.add({ send: () => reverse(step) });
  }

  private async latest(): Promise<Change | undefined> {
    return (await this.standing().next()).value;
  }

  /** The person's own changes that are not undone, newest first. */
  private async *standing(): AsyncGenerator<Change, undefined> {
    let cursor: string | null = null;
    do {
      const page: NonNullable<LatestChangesQuery['changes']> = (
        await request(LatestChangesDocument, { item: `board:${this.boardId}`, since: this.since, cursor })
      ).changes;
      yield* page.changes.filter(
        ({ actor, undone, operation }) =>
          actor.userId === this.userId && !actor.byAssistant && !undone && !PASSED_OVER.has(operation),
      );
      cursor = page.cursor;
    } while (cursor);
  }
}

/** Empties the step as it goes, so that nothing is undone twice. */
async function reverse(step: Step): Promise<void> {
  for (; step[0]; step.shift()) await request(UndoDocument, { id: step[0] });
}
