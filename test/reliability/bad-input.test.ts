// Puts awkward values in every field of every operation, over every transport. A new operation is covered without being
// named here. With SWEEP_DEPTH=whole, SWEEP_ROUNDS=100 tries every value in every field.
import { beforeAll, describe, expect, jest, test } from '@jest/globals';
import { fieldsOf, Refusal, WorkspaceInput, writes, type Operation } from '../../src/core/index.js';
import { Settings } from '../../src/platform/index.js';
import { idsIn, sampleValue } from '../access/sample-inputs.js';
import { actionsFor, rest, waysToSend, type Input } from '../access/transports.js';
import { furnishedWorld, type World } from '../access/world.js';
import { oneIn } from '../support/depth.js';
import { settled } from '../support/jobs.js';
import { useServer } from '../support/server.js';
import { spotsOf, type Spot } from './awkward-values.js';
import { brief, intercepting, ROUNDS, some, TIMEOUT_MS, useBreakages } from './sweep.js';
import { deletes, OPERATIONS, workingInput } from './working-inputs.js';

const server = useServer();
const breakages = useBreakages(server);
jest.setTimeout(TIMEOUT_MS);

let world: World;
beforeAll(async () => {
  world = await furnishedWorld(server);
});

interface Case {
  spot: Spot;
  value: unknown;
  /** The transports that can carry a case take turns. */
  turn: number;
}

/** Enough for each transport to have a turn, where an operation has few fields. */
const FEWEST_CASES = 3;
const REHEARSED = 'This would have been committed';

/** Takes each write back at the last moment, so that the next call finds the same data to aim at. */
function rehearsing<T>(operation: Operation, work: () => Promise<T>) {
  const refuseCommit = (sql: string) => {
    if (sql === 'COMMIT' && writes(operation)) throw new Refusal('refused', REHEARSED);
  };
  return intercepting(server, refuseCommit, work);
}

/** `workspace` is read before any operation is, so it is tried only with those that have no other field. */
const ownFieldsOf = ({ input }: Operation) => fieldsOf(fieldsOf(input).length > 0 ? input : WorkspaceInput);

/** An operation's own fields, and those that only its tools have. */
function fieldsFor(operation: Operation) {
  const ofTools = actionsFor(operation).flatMap(({ offered }) =>
    [...offered].map(([name, spec]) => ({ ...spec, name })),
  );
  const all = [...ownFieldsOf(operation), ...ofTools];
  return all.filter((field, index) => all.findIndex(({ name }) => name === field.name) === index);
}

function casesFor(operation: Operation, valid: Input): Case[] {
  const spots = spotsOf(fieldsFor(operation), valid, (field) => sampleValue(field, idsIn(world)));
  const amount = Math.max(ROUNDS, Math.ceil(FEWEST_CASES / spots.length));
  const [firstTurn] = some(operation.name, [0, 1, 2], 1);
  return spots
    .flatMap((spot) => some(`${operation.name} ${spot.path}`, spot.values, amount).map((value) => ({ spot, value })))
    .map((awkward, index) => ({ ...awkward, turn: firstTurn + index }));
}

/** Answers the text of the reply. */
function attempt(operation: Operation, valid: Input, { spot, value, turn }: Case) {
  const input = spot.put(valid, value);
  const isForTools = !ownFieldsOf(operation).some(({ name }) => name === spot.path[0]);
  const ways = waysToSend(operation, input);
  const { via, send } = isForTools ? ways.at(-1) : ways[turn % ways.length];
  const what = `${operation.name} over ${via}, ${spot.path.join('.')} = ${brief(value)}`;
  return breakages.watch(what, () => send(world.team.admin));
}

/** Does the work once for each operation, for whichever test needs it first. */
function once<T>(work: (operation: Operation) => Promise<T>) {
  const results = new Map<Operation, Promise<T>>();
  return (operation: Operation) => results.get(operation) ?? results.set(operation, work(operation)).get(operation);
}

/** Tries the operation's cases without keeping any. */
const rehearse = once(async (operation) => {
  const valid = await workingInput(operation, world);
  return rehearsing(operation, async () => {
    const [ordinary] = await rest(world.team.admin, operation, valid);
    const accepted: Case[] = [];
    for (const awkward of casesFor(operation, valid))
      if ((await attempt(operation, valid, awkward)).includes(REHEARSED)) accepted.push(awkward);
    return { ordinary, accepted, broken: breakages.take() };
  });
});

/** Commits the cases that were accepted in rehearsal, and returns what broke. */
const keep = once(async (operation) => {
  for (const awkward of (await rehearse(operation)).accepted)
    await attempt(operation, await workingInput(operation, world), awkward);
  // A small quota is among what is accepted, and later operations need new maps.
  await world.team.admin.rest('PATCH', '/workspace', { maxMapsPerPerson: null });
  return breakages.take();
});

const SWEPT = oneIn(6, 'bad input', OPERATIONS);

test.each(SWEPT)('$name answers awkward values without breaking', async (operation) => {
  const { ordinary, broken } = await rehearse(operation);
  expect(ordinary.refused ? ordinary.text : REHEARSED).toContain(REHEARSED);
  expect(broken).toEqual([]);
  // The test's own objects have another prototype than the server's.
  expect(server.app.get(Settings)).not.toHaveProperty('polluted');
});

describe('what is accepted', () => {
  const edits = SWEPT.filter((operation) => writes(operation) && !deletes(operation));
  const expectKept = async (operation: Operation) => expect(await keep(operation)).toEqual([]);

  // Every rehearsal comes before the first commit, which may change what the others aim at.
  beforeAll(async () => {
    for (const operation of SWEPT) await rehearse(operation);
  });

  test('is enough to be worth keeping', async () => {
    const rehearsals = await Promise.all(edits.map(rehearse));
    expect(rehearsals.flatMap(({ accepted }) => accepted).length).toBeGreaterThan(edits.length / 2);
  });

  test.each(edits)('can be kept by $name', expectKept);

  test('can be read back by every read', async () => {
    for (const operation of edits) await keep(operation);
    for (const operation of oneIn(3, 'reading back', OPERATIONS).filter((candidate) => !writes(candidate)))
      for (const { via, send } of waysToSend(operation, await workingInput(operation, world)))
        await breakages.watch(`${operation.name} over ${via}`, () => send(world.team.admin));
    await settled(server);
    expect(breakages.take()).toEqual([]);
  });

  test.each(SWEPT.filter(deletes))('can be carried out by $name', expectKept);
});
