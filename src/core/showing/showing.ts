import type { Actor, Principal } from '../actor.js';
import type { Shape } from '../fields/value-types.js';
import type { ReadingStore } from '../ports.js';
import { Refusal } from '../refusal.js';
import { shownInJson, shownInProse, shownOf } from './delivered.js';
import { sightingsIn, type Copy, type Sighting } from './readable.js';

type Form = 'json' | 'markdown';

/** A reply that goes out in parts. */
export interface Cut {
  first: string;
  /** The name that `sentPart` will be given for the last one. */
  lastPart: string;
}

/** The refusal of a write that collides with an unread edit. It carries the fields as they are now. */
export class UnreadEdit extends Refusal {
  constructor(
    message: string,
    readonly current: Copy,
  ) {
    super('conflict', message, { current: current.values, currentVersion: current.version });
  }
}

/**
 * What one reply may show of cards, blocks and nodes. The executor gathers it. Whoever gives the reply its final form
 * says what went out, and waits for that to be recorded before sending it, since the next call may reach another server.
 */
export class Showing {
  private actor?: Actor;
  private readonly outputs: [Shape, object][] = [];
  private readonly quoted: Sighting[] = [];
  private refusal?: UnreadEdit;

  constructor(private readonly store: ReadingStore) {}

  quote(sighting: Sighting): void {
    this.quoted.push(sighting);
  }

  /** Takes in how an operation ends. */
  async watch<Output extends object>(actor: Actor, shape: Shape<Output>, outcome: Promise<Output>): Promise<Output> {
    this.actor = actor;
    try {
      const output = await outcome;
      this.outputs.push([shape, output]);
      return output;
    } catch (error) {
      if (error instanceof UnreadEdit) this.refusal = error;
      throw error;
    }
  }

  /** The output went out as it is. */
  sentWhole(output: object): Promise<void> {
    return this.sentFields(
      this.sightings().map((sighting) => shownOf(sighting)),
      output,
    );
  }

  /** These fields went out, in a reply that the caller chose the fields of. */
  sentFields(copies: readonly Copy[], reply: unknown): Promise<void> {
    return this.record([...copies, ...shownInProse(reply, this.quoted)]);
  }

  /** The output was reworded into this text, of which only the first part went out if it was cut. */
  async sentAs(form: Form, text: string, cut?: Cut): Promise<void> {
    await this.record(this.shownIn(form, cut?.first ?? text));
    if (cut) await this.hold(cut, this.shownIn(form, text));
  }

  /** The refusal went out with its details, or the first part of that did. */
  sentRefusal(cut?: Cut): Promise<void> {
    const copies = this.refusal ? [this.refusal.current] : [];
    return cut ? this.hold(cut, copies) : this.record(copies, { afresh: true });
  }

  /** A later part of a cut reply went out. Once the last has, all that the reply held is read. */
  sentPart(principal: Principal, name: string): Promise<void> {
    return this.store.release(principal, name);
  }

  private shownIn(form: Form, text: string): Copy[] {
    const sightings = this.sightings();
    if (form === 'markdown') return shownInProse(text, [...sightings, ...this.quoted]);
    if (sightings.length + this.quoted.length === 0) return [];
    const reply: unknown = JSON.parse(text);
    return [...shownInJson(reply, sightings), ...shownInProse(reply, this.quoted)];
  }

  private async hold({ lastPart }: Cut, copies: readonly Copy[]): Promise<void> {
    if (this.actor && copies.length > 0) await this.store.hold(this.actor, lastPart, copies);
  }

  private sightings(): Sighting[] {
    return this.outputs.flatMap(([shape, output]) => sightingsIn(shape, output));
  }

  private async record(copies: readonly Copy[], options?: { afresh: boolean }): Promise<void> {
    if (this.actor && copies.length > 0) await this.store.record(this.actor, copies, options);
  }
}
