import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { mergeText } from './merge-text.js';

const code = (...lines: string[]): string => ['```js', ...lines, '```'].join('\n');
const WRAPPED = 'A token that was issued to an assistant by its owner lasts for\nan hour at most.';

test.each([
  ['neighbouring sentences', 'One. Two. Three.', 'Uno. Two. Three.', 'One. Dos. Three.', 'Uno. Dos. Three.'],
  ['neighbouring lines', 'one\ntwo\n', 'uno\ntwo\n', 'one\ndos\n', 'uno\ndos\n'],
  ['sentences without spaces', '一。二。', '壹。二。', '一。贰。', '壹。贰。'],
  ['an opening and an edit', 'One.', 'Zero. One.', 'Uno.', 'Zero. Uno.'],
  ['an ending and an edit', 'One.', 'One. Two.', 'Uno.', 'Uno. Two.'],
  ['an opening and a deletion', 'One. Two.', 'Zero. One. Two.', 'Two.', 'Zero. Two.'],
  ['a paragraph break and an edit', 'One. Two.', 'One.\n\nTwo.', 'One. Dos.', 'One.\n\nDos.'],
  ['two deletions', 'One.\n\nTwo. Six. Ten.', 'One.\n\nSix. Ten.', 'One.\n\nTwo. Ten.', 'One.\n\nTen.'],
  ['a shared edit and another', 'One. Two. Six.', 'Uno. Dos. Six.', 'One. Dos. Seis.', 'Uno. Dos. Seis.'],
  ['a longer line and a new heading', 'One.', 'One. Two.', 'One.\n\n# Next', 'One. Two.\n\n# Next'],
  ['an append that holds the other', 'One.', 'One. Two.', 'One. Two. Six.', 'One. Two. Six.'],
  ['line ends and an edit', 'One.\nTwo.', 'One.\r\nTwo.', 'Uno.\nTwo.', 'Uno.\r\nTwo.'],
  ['edits with other line ends', 'One.\r\nTwo.', 'One.\nDos.', 'Uno.\r\nTwo.', 'Uno.\nDos.'],
  ['code and its prose', `One.\n${code('a')}`, `Uno.\n${code('a')}`, `One.\n${code('b')}`, `Uno.\n${code('b')}`],
])('%s combine', (_case, base, one, other, expected) => {
  expect([mergeText(base, one, other), mergeText(base, other, one)]).toEqual([expected, expected]);
});

test('two appends are both kept, with theirs first', () => {
  expect(mergeText('- one\n', '- one\n- ours\n', '- one\n- theirs\n')).toBe('- one\n- theirs\n- ours\n');
  expect(mergeText('One.', 'One. Ours.', 'One. Theirs.')).toBe('One. Theirs. Ours.');
});

test.each([
  ['two edits of a sentence', 'It lasts an hour.', 'It lasts a day.', 'A key lasts an hour.'],
  ['two edits of a wrapped sentence', WRAPPED, WRAPPED.replace('token', 'secret'), WRAPPED.replace('hour', 'age')],
  ['edits around an abbreviation', 'Use one, e.g. Redis.', 'Use two, e.g. Redis.', 'Use one, e.g. Valkey.'],
  ['edits around a code span', 'Run `a. b` now.', 'Try `a. b` now.', 'Run `a. b` later.'],
  ['an edit and a deletion', 'One. Two. Six.', 'One. Dos. Six.', 'One. Six.'],
  ['a move and a deletion', 'One. Two. Six.', 'Two. Six. One.', 'Two. Six.'],
  ['two first drafts', '', 'One.', 'Two.'],
  ['two edits of a code block', code('a', 'b', 'c'), code('x', 'b', 'c'), code('a', 'b', 'y')],
  ['two edits of a diagram', '@startuml\na\nb\n@enduml', '@startuml\nx\nb\n@enduml', '@startuml\na\ny\n@enduml'],
  ['appends that would run together', 'One.', 'One. ours', 'One. theirs'],
  ['an open fence and an append', 'One.', 'One.\n```\ncode', 'One.\n\nTwo.'],
  ['an addition to a deleted item', '- One.\n- Two.', '- One.\n- Two. More.', '- One.'],
  ['an addition inside a deleted passage', 'One. Two. Six.', 'One. Two. New. Six.', 'One.'],
])('%s collide', (_case, base, one, other) => {
  expect([mergeText(base, one, other), mergeText(base, other, one)]).toEqual([undefined, undefined]);
});

test('a long, repetitive text merges, and collides once comparing it would take too long', () => {
  const text = (edits: Record<number, string>): string =>
    Array.from({ length: 20_000 }, (_, index) => edits[index] ?? 'The same.').join('\n');
  const [ours, theirs] = [
    { 3: 'Ours.', 19_000: 'Ours too.' },
    { 9: 'Theirs.', 19_990: 'Theirs too.' },
  ];
  expect(mergeText(text({}), text(ours), text(theirs)) === text({ ...ours, ...theirs })).toBe(true);
  const many = Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [index * 10, 'Other.']));
  expect(mergeText(text({}), text(many), text(theirs))).toBeUndefined();
});

test('a merge holds exactly what both sides did, and edits of different sentences always merge', () => {
  const act = fc.constantFrom('keep', 'keep', 'keep', 'edit', 'delete', 'add');
  const plans = fc.array(fc.tuple(act, act, fc.constantFrom(' ', '\n', '\n\n')), { minLength: 1, maxLength: 8 });
  const property = fc.property(plans, (plan) => {
    const written = (side: number, what: string, n: number): string[] =>
      ({ keep: [`Old ${n}.`], edit: [`Edit ${n} by ${side}.`], add: [`Old ${n}.`, `New ${n} by ${side}.`] })[what] ??
      [];
    const version = (side: number): string =>
      plan.flatMap((row, n) => written(side, side < 2 ? row[side] : 'keep', n).map((text) => row[2] + text)).join('');
    const merged = mergeText(version(2).trim(), version(0).trim(), version(1).trim());
    const onlyEdits = plan.every(([a, b]) => ['keep,keep', 'keep,edit', 'edit,keep'].includes(`${a},${b}`));
    expect(onlyEdits && merged === undefined).toBe(false);
    if (merged === undefined) return;
    const expected = plan.flatMap(([a, b], n) => {
      const [ours, theirs] = [written(0, a, n), written(1, b, n)];
      const isKept = ours[0] === `Old ${n}.` && theirs[0] === `Old ${n}.`;
      return [...new Set([...ours, ...theirs])].filter((text) => isKept || !text.startsWith('Old'));
    });
    expect((merged.match(/\S[^.]*\./g) ?? []).toSorted()).toEqual(expected.toSorted());
  });
  fc.assert(property, { seed: 16, numRuns: 1000 });
});
