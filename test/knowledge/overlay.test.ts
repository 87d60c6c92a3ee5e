/** @wholeOn postgres */
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Knowledge } from '../support/knowledge.js';
import { WHOLE } from '../support/depth.js';
import { useSharedServer } from '../support/server.js';
import { Model } from './overlay-model.js';

const server = useSharedServer();
const IDS = ['a', 'b', 'c', 'd'];

const id = fc.constantFrom(...IDS);
const link = { id, to: id, relation: fc.constantFrom('contains', 'contains', 'uses') };
const edits = fc.oneof(
  { weight: 4, arbitrary: fc.record({ action: fc.constant('add_node'), id, owner: fc.constantFrom('x', 'y', 'z') }) },
  { weight: 2, arbitrary: fc.record({ action: fc.constant('delete_node'), id }) },
  { weight: 9, arbitrary: fc.record({ action: fc.constant('link'), ...link }) },
  { weight: 2, arbitrary: fc.record({ action: fc.constant('unlink'), ...link }) },
  { weight: 2, arbitrary: fc.record({ action: fc.constant('merge'), how: fc.constantFrom('force', 'main', 'plain') }) },
);
const STEPS = WHOLE ? 40 : 20;
const scripts = fc.array(fc.tuple(fc.constantFrom(0, 1, 2), edits), { minLength: STEPS, maxLength: STEPS });

/** Main and both branches in one request. */
async function readAll(sides: Knowledge[]) {
  const fields = sides.map(({ branch = 'main' }, n) => {
    const nodes = `n${n}: nodes(branch: "${branch}") { nodes { id content neighbours { relation direction node { id } } } }`;
    return `${nodes} s${n}: knowledgeStatus(branch: "${branch}") { counts { nodes links } }`;
  });
  const data = await sides[0].client.data(`{ ${fields.join(' ')} }`);
  return sides.map((_side, n) => {
    const { nodes } = data[`n${n}`];
    const linksOf = (node) =>
      node.neighbours
        .filter(({ direction }) => direction === 'out')
        .map((out) => `${node.id} ${out.relation} ${out.node.id}`);
    return {
      nodes: Object.fromEntries(nodes.map((node) => [node.id, node.content.fields.owner])),
      links: nodes.flatMap(linksOf).toSorted(),
      counts: data[`s${n}`].counts,
    };
  });
}

function expectedOf({ shownNodes: nodes, shownLinks: links }: Model) {
  return { nodes, links, counts: { nodes: Object.keys(nodes).length, links: links.length } };
}

async function edit(side: Knowledge, model: Model, { action, id: node, owner, relation, to }) {
  const shouldWork = {
    add_node: () => model.save(node, owner),
    delete_node: () => model.delete(node),
    link: () => model.link(`${node} ${relation} ${to}`),
    unlink: () => model.unlink(`${node} ${relation} ${to}`),
  }[action]();
  const args = {
    id: node,
    content_json: owner && { fields: { owner } },
    relation,
    dst_id: to,
    dst_kind: to && 'component',
  };
  const { isError, text } = await side.client.call('kb_write', side.args(action, args));
  expect({ works: !isError, text }).toEqual({ works: shouldWork, text: expect.not.stringContaining('server failed') });
}

/** Says whether it merged. */
async function merge(side: Knowledge, how: string) {
  let conflicts = await side.conflicts();
  for (let roundsLeft = how === 'main' ? 20 : 0; conflicts.length > 0 && roundsLeft > 0; roundsLeft--) {
    conflicts = (await side.do('resolve', { conflict: conflicts[0].id, take: 'main' })).conflicts;
  }
  const { isError } = await side.client.call('kb_branch', { action: 'merge', id: side.branch, force: how === 'force' });
  expect(isError).toBe(how === 'plain' && conflicts.length > 0);
  return !isError;
}

test('random edits on main and two branches read as a simple model does, and merges leave main whole', async () => {
  const property = fc.asyncProperty(scripts, async (script) => {
    const main = new Knowledge((await server.team()).admin);
    const mainModel = new Model();
    for (const node of IDS) await edit(main, mainModel, { action: 'add_node', id: node, owner: 'x' } as never);
    const sides = [main, await main.open(), await main.open()];
    const models = [mainModel, new Model(mainModel), new Model(mainModel)];

    for (const [n, step] of script) {
      if (step.action !== 'merge') await edit(sides[n], models[n], step as never);
      else if (n > 0 && (await merge(sides[n], step.how))) {
        const [merged] = await readAll([main]);
        const untouched = IDS.filter((node) => !models[n].nodes.has(node));
        const forced = step.how === 'force' ? IDS.filter((node) => models[n].nodes.get(node) === null) : [];
        expectSameAt(untouched, merged.nodes, mainModel.shownNodes);
        expectSameAt(forced, merged.nodes, {});
        mainModel.become(merged.nodes, merged.links);
        [sides[n], models[n]] = [await main.open(), new Model(mainModel)];
      }
      // The count on main is of stored rows, so it would exceed the links shown if one dangled.
      expect(await readAll(sides)).toEqual(models.map(expectedOf));
      expect(IDS.filter((node) => mainModel.ancestorsOf(node).includes(node))).toEqual([]);
    }
  });
  const numRuns = Number(process.env.PROPERTY_RUNS ?? (WHOLE ? 8 : 1));
  await fc.assert(property, { seed: 3, numRuns, endOnFailure: true });
}, 600_000);

function expectSameAt(ids: string[], actual: object, expected: object) {
  expect(ids.map((node) => actual[node])).toEqual(ids.map((node) => expected[node]));
}
