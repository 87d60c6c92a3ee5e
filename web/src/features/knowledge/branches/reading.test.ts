import { expect, test } from '@jest/globals';
import { readComparison } from './comparison';
import { draftOf, textOf } from './conflict-values';

test("a node's own fences and dashes do not end or confuse its comparison", () => {
  const lines = ['@@ -1,3 +1,3 @@', ' ```', '--- old', '-- older', '+++ new', '@@ -9 +9 @@', ' end'];
  const markdown = ['# k: changed in b', '', '````diff', '--- main', '+++ b', ...lines, '````', '', 'Main moved.'];
  expect(readComparison(markdown.join('\n'))).toEqual([
    { kind: 'same', text: '```' },
    { kind: 'removed', text: '-- old\n- older' },
    { kind: 'added', text: '++ new' },
    { kind: 'gap', text: '' },
    { kind: 'same', text: 'end' },
  ]);
  expect(readComparison('# k: changed in b\n\nOnly its structure differs.')).toEqual([]);
});

test('a written value starts as markdown only where that loses nothing', () => {
  const [prose, diagram] = [
    { type: 'markdown', text: 'Hello' },
    { type: 'mermaid', text: 'graph TD' },
  ];
  expect(draftOf({ type: 'section', title: 'A', children: [prose] })).toEqual({ text: 'Hello', isJson: false });
  expect(JSON.parse(draftOf([prose, diagram]).text)).toEqual([prose, diagram]);
  const node = { title: 'T', uri: null, content: { fields: { live: false } } };
  expect(JSON.parse(draftOf(node).text)).toEqual(node.content);
  expect(textOf(node)).toBe('# T\n\nlive: false');
});
