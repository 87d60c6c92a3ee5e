// With `peopleDecide` on, an assistant makes random calls, drawn from every writing operation, between a person's steps.
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { fieldsOf, groupBy, type FieldSpec, type Operation } from '../../src/core/index.js';
import { WaitingMerges } from '../../src/modules/orchestration/index.js';
import { idsIn, samplesFor } from '../access/sample-inputs.js';
import { waysToSend, type Input } from '../access/transports.js';
import { furnishedWorld, type World } from '../access/world.js';
import { draw, ROUNDS, TIMEOUT_MS } from '../reliability/sweep.js';
import { workingInput, WRITES } from '../reliability/working-inputs.js';
import type { Client } from '../support/client.js';
import { oneIn, WHOLE } from '../support/depth.js';
import { Worker } from '../support/orchestration.js';
import { useServer } from '../support/server.js';
import { Referee } from './invariant.js';
import { newCard, newFeature, newProposal, nodePath } from './scene.js';

const server = useServer();

const SCENES = (WHOLE ? 30 : 3) * ROUNDS;
const AIMED_CALLS = 10;
/** The kinds of id that a scene has. An operation that takes one of them is drawn more often. */
const IN_SCENE = ['branch', 'workItem', 'node', 'type', 'state', 'slice', 'instance', 'change'] as const;

const isInScene = ({ type }: FieldSpec) => type.kind === 'id' && IN_SCENE.some((kind) => kind === type.of);
const AIMABLE = WRITES.filter(({ input }) => fieldsOf(input).some(isInScene));
const BY_TOOLSET = [...groupBy(AIMABLE, ({ permission }) => permission.toolset).values()];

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

/** Points a working input at the scene, and varies its choices, flags and what can be cleared. */
function aimed(dice: Dice, operation: Operation, input: Input, ids: Record<string, unknown>, world: World): Input {
  const varied = fieldsOf(operation.input).flatMap((field) => {
    const { name, type, presence } = field;
    if (!(name in input) && !dice.oneIn(type.kind === 'id' && !isInScene(field) ? 10 : 2)) return [];
    if (presence === 'clearable' && dice.oneIn(2)) return [[name, null]];
    if (type.kind === 'choice') return [[name, dice.pick(type.values)]];
    if (type.kind === 'boolean') return [[name, dice.oneIn(3)]];
    if (type.kind !== 'id' || (name in input && !isInScene(field))) return [];
    const id = ids[type.of] ?? world.ids[type.of];
    return id === undefined ? [] : [[name, type.form === 'text' ? String(id) : id]];
  });
  return { ...input, ...Object.fromEntries(varied) };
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
      await server.app.get(WaitingMerges).catchUp(workspaceId);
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

    for (let round = 0; round < SCENES; round++) {
      const dice = new Dice(`people decide ${round}`);
      const scene = await newScene(dice, person, assistant);
      const finishAt = dice.pick([0, AIMED_CALLS / 2, AIMED_CALLS - 1]);
      for (let step = 0; step < AIMED_CALLS; step++) {
        if (step === finishAt) await personDoes(scene.finishGate);
        else if (dice.oneIn(6)) await personDoes(dice.pick(scene.personsSteps));
        const operation = dice.pick(dice.oneIn(2) ? AIMABLE : dice.pick(BY_TOOLSET));
        await call(dice, operation, aimed(dice, operation, await inputFor(operation), await scene.ids(), world));
      }
      // Whatever the calls made of the branch, the assistant tries to bring it to main.
      await referee.afterPerson();
      await assistant.request('POST', `${scene.branch.path}/merge`, {});
      await judge(`the merge that ends scene ${round}`);
    }
    const dice = new Dice('people decide, unaimed');
    for (const operation of oneIn(5, 'people decide', WRITES)) await call(dice, operation, await inputFor(operation));

    expect(faults).toEqual([]);
    expect(tally.successes / tally.calls).toBeGreaterThan(0.25);
    if (WHOLE) expect(referee.approvedMerges).toBeGreaterThan(0);
  },
  TIMEOUT_MS,
);
