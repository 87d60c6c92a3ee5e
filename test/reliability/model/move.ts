import fc from 'fast-check';
import type { Client } from '../../support/client.js';

export type Via = 'mcp' | 'rest' | 'graphql';

/** One call, and what the model expects of it. */
export interface Move {
  input: Record<string, unknown>;
  /** By default, the admin's full key sends it. */
  by?: Client;
  /** Words of each refusal that the operation has, and whether this call earns it. */
  refusals?: Record<string, unknown>;
  /** Does it to the model, given the server's reply for its new ids. Returns what that reply must hold, if anything. */
  apply(reply: any): object | void;
}

export interface Model {
  /** By the name of the operation. One answers nothing while it has nothing to aim at. */
  moves: Record<string, (via: Via) => Move | undefined>;
  /** The whole domain, as the server has it and as the model does. */
  states(): Promise<{ found: unknown; expected: unknown }>;
}

/** Seeded choices. What is chosen from must be in an order that no random id decides. */
export class Dice {
  private count = 0;

  constructor(private readonly generate: fc.GeneratorValue) {}

  pick<T>(options: readonly T[]): T | undefined {
    return options[this.generate(fc.nat) % options.length];
  }

  oneIn(chances: number) {
    return this.generate(fc.nat) % chances === 0;
  }

  /** Some of the fields, and one at least. */
  some<T extends object>(fields: T): Partial<T> {
    const certain = this.pick(Object.keys(fields));
    return Object.fromEntries(Object.entries(fields).filter(([name]) => name === certain || this.oneIn(3))) as never;
  }

  /** A word that it has not given before. */
  word(stem: string) {
    return `${stem}-${++this.count}`;
  }
}
