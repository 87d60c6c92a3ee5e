/** @wholeOn postgres */
// With `peopleDecide` on, an assistant makes random calls, drawn from every writing operation, between a person's steps.
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { fieldsOf, type FieldSpec, type Operation } from '../../src/core/index.js';
import { idsIn, samplesFor } from '../access/sample-inputs.js';
import { waysToSend, type Input } from '../access/transports.js';
import { furnishedWorld } from '../access/world.js';
import { draw, ROUNDS, some, TIMEOUT_MS } from '../reliability/sweep.js';
import { workingInput, WRITES } from '../reliability/working-inputs.js';
import type { Client } from '../support/client.js';
import { oneIn, WHOLE } from '../support/depth.js';
import { Worker } from '../support/orchestration.js';
import { useServer } from '../support/server.js';
import { Referee } from './invariant.js';
import { newCard, newFeature, newProposal, nodePath } from './scene.js';

const server = useServer();

const AIMED_CALLS = 10;
/** The kinds of id that a scene has. An operation that takes one of them is drawn more often. */
const IN_SCENE = ['branch', 'workItem', 'node', 'type', 'state', 'slice', 'instance', 'change'] as const;

const isInScene = ({ type }: FieldSpec) => type.kind === 'id' && IN_SCENE.some((kind) => kind === type.of);
const AIMABLE = WRITES.filter(({ input }) => fieldsOf(input).some(isInScene));

/** Each of those as it is, and with each value of each choice, flag and clearable field. */
const VARIANTS = AIMABLE.flatMap((operation) => {
  const settings = fieldsOf(operation.input).flatMap((field) =>
    valuesOf(field).map((value) => ({ [field.name]: value })),
  );
  return [{}, ...settings].map((setting) => ({ operation, setting }));
});

function valuesOf({ type, presence }: FieldSpec): readonly unknown[] {
  if (type.kind === 'choice') return type.values;
  if (type.kind === 'boolean') return [true];
  return presence === 'clearable' ? [null] : [];
}

const SCENES = (WHOLE ? Math.ceil((2 * VARIANTS.length) / AIMED_CALLS) : 2) * ROUNDS;

class Dice {
  private readonly rolls: number[];

  constructor(subject: string) {
    this.rolls = draw(subject, fc.nat(), 2000);
  }

  pick<T>(items: readonly T[]): T {
    return items[this.rolls.pop() % items.length];
  }

  oneIn(n: number) {
    return this.rolls.pop() % n === 0;
  }
}

/** A card, a feature, a branch that may wait for either, and an instance that would merge it. */
async function newScene(dice: Dice, person: Client, assistant: Client) {
  const [card, feature] = [await newCard(person), await newFeature(person)];
  const gate = dice.pick([card, feature, card, feature, undefined]);
  const branch = await newProposal(person, assistant, gate?.key);
  const owner = new Worker(person);
  const states = [{ id: 'approve' }, { id: 'done', final: true, merge_branch: true }];
  const initial = gate === card ? dice.pick(states).id : 'approve';
  const machine = await owner.newMachine({ states, initial, transitions: [{ state: '*', on: 'ok', to: 'done' }] });
  const instance = await owner.start(machine.id, { subject: (gate ?? feature).key, branch: branch.id });
  const finishGate = () => (gate ?? card).finish();

  return {
    branch,
    finishGate,
    personsSteps: [
      finishGate,
      ...[card, feature].flatMap((item) => [() => item.finish(), () => item.reopen()]),
      () => person.rest('PATCH', nodePath(branch.key), { title: 'Corrected on main' }),
    ],
    async ids(): Promise<Record<(typeof IN_SCENE)[number], unknown>> {
      const [, type, node] = dice.pick([branch.key, feature.key]).split('/');
      const { changes } = await person.rest(
        'GET',
        `/changes?item=${dice.pick([branch.key, feature.key, card.key.split('/')[2]])}`,
      );
      return {
        type,
        node,
        branch: branch.id,
        workItem: dice.pick([card, feature]).key,
        state: dice.pick(['planned', 'in-progress', 'done', 'done']),
        slice: card.id,
        instance: instance.id,
        change: dice.pick<{ id: string }>(changes.slice(0, 2)).id,
      };
    },
  };
}

/** Points a working input at the scene. An id that it may leave out is sent now and then. */
function aimed(dice: Dice, operation: Operation, input: Input, ids: Record<string, unknown>): Input {
  const named = fieldsOf(operation.input).flatMap(({ name, type }) => {
    if (type.kind !== 'id' || !(type.of in ids) || !(name in input || dice.oneIn(type.of === 'slice' ? 8 : 2)))
      return [];
    return [[name, type.form === 'text' ? String(ids[type.of]) : ids[type.of]]];
  });
  return { ...input, ...Object.fromEntries(named) };
}

test(
  'no calls of an assistant decide anything, except by merging a branch as a person approved it',
  async () => {
    const world = await furnishedWorld(server);
    const [person, assistant] = [world.team.admin, await world.team.key()];
    const { id: workspaceId } = await person.rest('PATCH', '/workspace', { peopleDecide: true });
    const referee = new Referee(server, workspaceId);
    const faults: string[] = [];
    const tally = { calls: 0, successes: 0 };

    /** Earlier calls may have used up what the set-up needs, and the plain sample then has to do. */
    const inputFor = (operation: Operation) =>
      workingInput(operation, world).catch(() => samplesFor(operation, idsIn(world))[0].input);

    /** What the server then merges by itself is judged as an assistant's doing, whoever's step led to it. */
    async function judge(what: string) {
      // Reading instances first makes the moves that are due.
      await person.rest('GET', '/instances?limit=1');
      faults.push(...(await referee.afterAssistant()).map((fault) => `${what} ${fault}`));
    }

    async function call(dice: Dice, operation: Operation, input: Input) {
      await referee.afterPerson();
      const { via, send } = dice.pick(waysToSend(operation, input));
      const { refused } = await send(assistant);
      tally.calls++;
      tally.successes += Number(!refused);
      await judge(`${operation.name} ${JSON.stringify(input)} over ${via}`);
    }

    /** A person's step may be refused, as when the assistant holds the card. */
    async function personDoes(step: () => Promise<unknown>) {
      await referee.afterPerson();
      await step().catch(() => {});
      await referee.afterPerson();
      await judge('a merge that waited');
    }

    // Dealt, not drawn, so that a whole sweep comes to every variant.
    const deck = some('people decide', VARIANTS, VARIANTS.length);
    for (let round = 0; round < SCENES; round++) {
      const dice = new Dice(`people decide ${round}`);
      const scene = await newScene(dice, person, assistant);
      const finishAt = dice.pick([0, AIMED_CALLS / 2, AIMED_CALLS - 1]);
      for (let step = 0; step < AIMED_CALLS; step++) {
        if (step === finishAt) await personDoes(scene.finishGate);
        else if (dice.oneIn(6)) await personDoes(dice.pick(scene.personsSteps));
        const { operation, setting } = deck[(round * AIMED_CALLS + step) % deck.length];
        const input = aimed(dice, operation, await inputFor(operation), await scene.ids());
        await call(dice, operation, { ...input, ...setting });
      }
      // Whatever the calls made of the branch, the assistant tries to bring it to main.
      await referee.afterPerson();
      if (dice.oneIn(3)) await scene.branch.write('A last word').catch(() => {});
      await assistant.request('POST', `${scene.branch.path}/merge`, {});
      await judge(`the merge that ends scene ${round}`);
    }
    const dice = new Dice('people decide, unaimed');
    for (const operation of oneIn(5, 'people decide', WRITES)) await call(dice, operation, await inputFor(operation));

    expect(faults).toEqual([]);
    expect(tally.successes / tally.calls).toBeGreaterThan(0.25);
    expect(referee.approvedMerges).toBeGreaterThanOrEqual(WHOLE ? 1 : 0);
  },
  TIMEOUT_MS,
);
