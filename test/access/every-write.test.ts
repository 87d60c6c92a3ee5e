// Sees every write succeed over each transport that offers it. The access walk expects refusals, and so would not
// notice a mutation or a tool that refuses everybody.
import { beforeAll, describe, expect, test } from '@jest/globals';
import type { Operation } from '../../src/core/index.js';
import { workingInput, WRITES } from '../reliability/working-inputs.js';
import { oneIn } from '../support/depth.js';
import { useServer } from '../support/server.js';
import { actionsFor, callTool, graphql, type Input, type Outcome } from './transports.js';
import { furnishedWorld, type World } from './world.js';

const server = useServer();
let world: World;
beforeAll(async () => void (world = await furnishedWorld(server)));

async function expectSuccess(operation: Operation, send: (input: Input) => Promise<Outcome>) {
  let outcome = await send(await workingInput(operation, world));
  if (outcome.refused) {
    // Earlier operations may have used up what this one is aimed at.
    world = await furnishedWorld(server);
    outcome = await send(await workingInput(operation, world));
  }
  expect(outcome).toEqual({ refused: false, text: outcome.text });
  return outcome.text;
}

describe('over GraphQL', () => {
  test.each(oneIn(3, 'writes over GraphQL', WRITES))('$name succeeds', async (operation) => {
    const text = await expectSuccess(
      operation,
      async (input) => (await graphql(world.team.admin, operation, input))[0],
    );
    expect(JSON.parse(text)).not.toHaveProperty('errors');
  });
});

describe('over MCP', () => {
  const actions = oneIn(3, 'writes over MCP', WRITES)
    .flatMap(actionsFor)
    .map((action) => [`${action.tool} ${action.name ?? ''}`.trim(), action] as const);
  test.each(actions)('%s succeeds', async (_title, action) => {
    await expectSuccess(action.operation, (input) => {
      const offered = Object.entries(input).filter(([field]) => action.offered.has(field));
      return callTool(world.team.admin, action, Object.fromEntries(offered));
    });
  });
});
