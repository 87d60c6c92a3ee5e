import { expect, test } from '@jest/globals';
import { newMap } from '../support/maps.js';
import { useSharedServer } from '../support/server.js';
import { changeOf, undo } from './support.js';

const server = useSharedServer();
const LOOK = { label: 'grows in', color: '#336699', weight: 3 };

async function garden() {
  const { admin } = await server.team();
  const map = await newMap(admin);
  const patch = (ref: string, fields: object) => admin.tool('update_block', { id: map.ids[ref], patch: fields });
  const set = (settings: object) => changeOf(admin, admin.rest('PATCH', `/boards/${map.boardId}`, settings));
  const positions = async () => {
    const blocks = await Promise.all(Object.values(map.ids).map((id) => admin.rest('GET', `/blocks/${id}`)));
    return blocks.map(({ positionX, positionY }) => [positionX, positionY]);
  };
  const linksToHerbs = async () => {
    const { board } = await admin.data(
      `{ board(id: "${map.boardId}") { edges { source target kind label color weight } } }`,
    );
    return board.edges.filter(({ target }) => target === map.ids.herbs);
  };
  return { admin, ...map, patch, set, positions, linksToHerbs };
}

test("a block that is re-hung keeps its parent link's label and style", async () => {
  const { admin, ids, parentLinks, patch, linksToHerbs } = await garden();
  await admin.rest('PATCH', `/edges/${parentLinks.herbs}`, { patch: LOOK });
  await patch('herbs', { parentId: ids.pond });
  expect(await linksToHerbs()).toMatchObject([{ source: ids.pond, kind: 'default', ...LOOK }]);

  await admin.rest('POST', '/edges', { sourceId: ids.garden, targetId: ids.herbs, kind: 'goal', label: 'scents' });
  await patch('herbs', { parentId: ids.garden });
  expect(await linksToHerbs()).toMatchObject([
    { source: ids.pond, kind: 'goal', label: LOOK.label },
    { source: ids.garden, kind: 'default', label: 'scents' },
  ]);
});

test('undoing self-arranging brings every position back, whatever was laid out since', async () => {
  const { admin, patch, set, positions } = await garden();
  await set({ keepsArranged: false });
  await patch('pond', { positionX: 900, positionY: 900 });
  const byHand = await positions();
  const id = await set({ keepsArranged: true });
  await set({ shape: 'down' });
  await undo(admin, { id });
  expect(await positions()).toEqual(byHand);
});

test('an undo that turns self-arranging on can be undone too', async () => {
  const { admin, patch, set, positions } = await garden();
  const id = await set({ keepsArranged: false });
  await patch('pond', { positionX: 900, positionY: 900 });
  const byHand = await positions();
  await undo(admin, { id: (await undo(admin, { id })).id });
  expect(await positions()).toEqual(byHand);
});

test('arranging a self-arranging map on request can be undone', async () => {
  const { admin, boardId, patch, positions } = await garden();
  await patch('pond', { positionX: 900, positionY: 900 });
  const byHand = await positions();
  const before = await changeOf(admin, Promise.resolve());
  const id = await changeOf(admin, admin.tool('arrange_board', { boardId }));
  expect(id).not.toBe(before);
  await undo(admin, { id });
  expect(await positions()).toEqual(byHand);
});
