import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

/** Longer than a call takes between one use of the connection and its next. */
const LULL_MS = 4;
const MOST_TRIES = 10;

/** A call uses the one connection two or three times. Upkeep that begins in a lull delays it once, and not at each use. */
export class Lulls {
  private readonly uses = new EventEmitter().setMaxListeners(0);
  private begun = 0;
  private ended = 0;

  noteBegun(): void {
    this.begun++;
  }

  noteEnded(): void {
    this.ended++;
    this.uses.emit('ended');
  }

  /** It gives up after a few tries, so that steady calls cannot starve the upkeep. */
  async next(): Promise<void> {
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      if (this.begun > this.ended) await once(this.uses, 'ended');
      const { ended } = this;
      await sleep(LULL_MS);
      if (this.begun === ended) return;
    }
  }
}
