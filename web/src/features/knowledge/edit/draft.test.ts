import { expect, test } from '@jest/globals';
import { changesOf, contentOf, drafted, draftOf, piecesOfTemplate, sectionOf } from './draft';

const FIELDS = [
  { name: 'owner', label: 'Owner', type: 'text', required: false },
  { name: 'goal', label: 'Goal', type: 'long-text', required: false },
];
const stored = (content: object | null) => ({ title: 'Auth', uri: null, content });

test.each([
  null,
  { fields: {} },
  { fields: { goal: 'Kept in fields', count: 0, isOn: false }, body: 'Older\r\n' },
  {
    fields: {},
    document: [
      sectionOf('Twin'),
      sectionOf('Twin', ' a ', 'plantuml'),
      { type: 'section', title: 'Bare', children: [] },
    ],
  },
])('opening %j and saving it changes nothing', (content) => {
  expect(changesOf(stored(content), draftOf(stored(content), FIELDS))).toEqual({});
});

test('only what was touched is sent, and an emptied field is removed', () => {
  const node = stored({ fields: { owner: 'Platform', count: 1 }, document: [sectionOf('Goal', 'Speed')] });
  const draft = draftOf(node, FIELDS);
  expect(changesOf(node, { ...draft, fields: { ...draft.fields, owner: '' } })).toEqual({
    content: { fields: { owner: null } },
  });
});

test('a body stays a body until it gains a second piece', () => {
  const node = stored({ fields: {}, body: 'Old' });
  const draft = { ...draftOf(node, []), pieces: [drafted({ type: 'markdown', text: 'New' })] };
  expect(changesOf(node, draft).content).toEqual({ fields: {}, body: 'New' });
  draft.pieces.push(drafted(sectionOf('More', 'Text')));
  expect(changesOf(node, draft).content.document).toEqual([
    { type: 'markdown', text: 'New' },
    sectionOf('More', 'Text'),
  ]);
});

test("a field's section is offered, and left out while it is empty", () => {
  const draft = draftOf(stored(null), FIELDS);
  expect(draft.pieces).toMatchObject([sectionOf('Goal')]);
  expect(contentOf(draft).document).toEqual([]);
});

test("a template's headings nest, except inside code", () => {
  expect(piecesOfTemplate('## Rule\n\nRun:\n\n```\n# comment\n```\n\n### Why\n\n## Example\n')).toEqual([
    {
      type: 'section',
      title: 'Rule',
      children: [{ type: 'markdown', text: 'Run:\n\n```\n# comment\n```' }, sectionOf('Why')],
    },
    sectionOf('Example'),
  ]);
});

test("deleting a field's section clears the field, or the server would keep it", () => {
  const declared = [{ name: 'why', label: 'Why', type: 'long-text', required: false }];
  const node = stored({ document: [{ type: 'section', title: 'Why', children: [] }] });
  const emptied = { ...draftOf(node, declared), pieces: [] };
  expect(changesOf(node, emptied, declared).content).toEqual({ fields: { why: null }, document: [] });
});
