/** @wholeOn postgres */
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { APIS } from '../../src/app.module.js';
import { graphql, mcp, rest } from '../access/transports.js';
import type { Client } from '../support/client.js';
import { WHOLE } from '../support/depth.js';
import { useSharedServer } from '../support/server.js';
import type { Team } from '../support/team.js';
import { CardModel } from './model/cards.js';
import { KnowledgeModel } from './model/knowledge.js';
import { MapModel } from './model/maps.js';
import { Dice, type Model, type Move, type Via } from './model/move.js';

const server = useSharedServer();
const TRANSPORTS = { mcp, rest, graphql };
const VIAS = Object.keys(TRANSPORTS) as Via[];
const OPERATIONS = new Map(APIS.flatMap((api) => api.operations).map((operation) => [operation.name, operation]));
const STEPS = WHOLE ? 120 : 30;
/** This takes too long a run of luck for a walk to meet. The tests of proof hold it. */
const RARE = 'refused with "An assistant rewrote"';

const MODELS: Record<string, (dice: Dice, team: Team) => Promise<Model>> = {
  maps: async (dice, { admin }) => new MapModel(dice, admin, (await admin.rest('POST', '/boards', { name: 'Map' })).id),
  async cards(dice, team) {
    const newArea = async (name: string) => (await team.admin.rest('POST', '/areas', { name })).id;
    return new CardModel(dice, team.admin, await team.key(), [await newArea('First'), await newArea('Second')]);
  },
  knowledge: async (dice, { admin }) => new KnowledgeModel(dice, admin),
};

/** Sends the move, and answers the words of its refusal if it was refused. */
async function play(name: string, via: Via, { input, by, refusals = {}, apply }: Move, admin: Client) {
  const [{ refused, text }] = await TRANSPORTS[via](by ?? admin, OPERATIONS.get(name), input);
  const earned = Object.keys(refusals).filter((words) => refusals[words]);
  const given = earned.find((words) => text.includes(words));
  const call = { name, via, input, earned, text };
  // Where several rules object, any of them may speak.
  expect({ call, refused, given }).toEqual({ call, refused: earned.length > 0, given: given ?? earned[0] });
  if (refused) return given;
  const reply = via === 'graphql' ? JSON.parse(text).data[name] : JSON.parse(text);
  expect({ call, reply }).toMatchObject({ reply: apply(reply) ?? {} });
  return undefined;
}

test.each(Object.keys(MODELS))(
  'random operations on %s, each over any transport, agree with a model',
  async (domain) => {
    // A walk that never gets an operation through, or never meets a rule, would agree with anything.
    const [wanted, seen] = [new Set<string>(), new Set<string>()];
    const walk = fc.asyncProperty(fc.gen(), async (generate) => {
      const [dice, team] = [new Dice(generate), await server.team()];
      const model = await MODELS[domain](dice, team);
      const names = Object.keys(model.moves);
      for (const name of names) for (const via of VIAS) wanted.add(`${name} succeeds over ${via}`);

      for (let step = 0; step < STEPS; step++) {
        const [name, via] = [dice.pick(names), dice.pick(VIAS)];
        const move = model.moves[name](via);
        if (!move) continue;
        for (const words of Object.keys(move.refusals ?? {})) wanted.add(`refused with "${words}"`);
        const refusal = await play(name, via, move, team.admin);
        seen.add(refusal ? `refused with "${refusal}"` : `${name} succeeds over ${via}`);
        const { found, expected } = await model.states();
        expect({ after: name, via, state: found }).toEqual({ after: name, via, state: expected });
      }
    });
    const numRuns = Number(process.env.PROPERTY_RUNS ?? (WHOLE ? 4 : 1));
    await fc.assert(walk, { seed: 1, numRuns, unbiased: true, endOnFailure: true });
    // A sample is too short to meet them all.
    if (!WHOLE) return;
    expect([...wanted].filter((outcome) => !seen.has(outcome) && outcome !== RARE)).toEqual([]);
  },
  600_000,
);
