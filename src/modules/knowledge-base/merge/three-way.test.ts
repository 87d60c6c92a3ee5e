import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import type { Content, Piece, Snapshot } from '../content/content.js';
import { continued, withoutIds } from '../content/identity.js';
import { mergeNode } from './three-way.js';

/** `A:x` is a section titled A that says x, and a bare word is a fragment. */
function node(outline: string) {
  const document = outline.split(' ').map((word): Piece => {
    const [title, text] = word.split(':');
    return text ? { type: 'section', title, children: [{ type: 'markdown', text }] } : { type: 'markdown', text: word };
  });
  return { title: 'Node', uri: null, content: { fields: {}, document } };
}

function expectBothWays(base: Snapshot, one: Snapshot, other: Snapshot, merged: Snapshot): void {
  expect(withoutIds(mergeNode({ base, main: one, branch: other }))).toEqual({ merged, clashes: [] });
  expect(withoutIds(mergeNode({ base, main: other, branch: one }))).toEqual({ merged, clashes: [] });
}

test.each([
  ['each side removes a namesake', 'A:1 A:2 A:3', 'A:2 A:3', 'A:1 A:2', 'A:2'],
  ['one removes a namesake, one edits the next', 'A:1 A:2', 'A:2', 'A:1 A:new', 'A:new'],
  ['one puts a namesake first, one edits the old', 'A:1', 'A:0 A:1', 'A:new', 'A:0 A:new'],
  ['one adds an opening, one a last section', 'A:1 end', 'start A:1 end', 'A:1 end B:1', 'start A:1 end B:1'],
  ['one adds an opening, one edits the ending', 'A:1 end', 'start A:1 end', 'A:1 fin', 'start A:1 fin'],
  ['each side edits one of two twins', 'A:1 A:1', 'A:x A:1', 'A:1 A:y', 'A:x A:y'],
  ['one reorders, one edits', 'A:1 B:1', 'B:1 A:1', 'A:new B:1', 'B:1 A:new'],
  ['one renames, one edits', 'A:1', 'B:1', 'A:2', 'B:2'],
  ['each renames another of two alike', 'A:1 B:1', 'X:1 B:1', 'A:1 Y:1', 'X:1 Y:1'],
  ['both add the same section', 'A:1', 'A:1 B:2', 'A:new B:2', 'A:new B:2'],
])('%s', (_case, base, one, other, expected) => expectBothWays(node(base), node(one), node(other), node(expected)));

const section = (title: string, ...children: Piece[]): Piece => ({ type: 'section', title, children });
const holding = (...document: Piece[]) => ({ title: 'Node', uri: null, content: { fields: {}, document } });
const prose = (text: string): Piece => ({ type: 'markdown', text });
const diagram = (text: string): Piece => ({ type: 'mermaid', text });
const paths = (base: Snapshot, main: Snapshot, branch: Snapshot) =>
  mergeNode({ base, main, branch }).clashes.map(({ path }) => path.join(' > '));

test('a new diagram and an edit of the text beside it combine, and two edits of a diagram clash', () => {
  const [old, edited, graph] = [prose('Old.'), prose('New.'), diagram('a\nb\nc')];
  expectBothWays(holding(old), holding(old, graph), holding(edited), holding(edited, graph));
  expect(paths(holding(graph), holding(diagram('x\nb\nc')), holding(diagram('a\nb\ny')))).toEqual([
    'document > (text)',
  ]);
});

test('a section that moves under another is neither doubled nor brought back', () => {
  const [a, b] = [section('A', prose('One.')), section('B', prose('Two.'))];
  const [base, moved] = [holding(a, b), holding(section('A', prose('One.'), b))];
  expect(paths(base, holding(a), moved)).toEqual(['document']);
  expect(paths(base, moved, holding(a, section('B', prose('Three.'))))).toEqual(['document']);
  expectBothWays(base, moved, holding(section('A', prose('Uno.')), b), holding(section('A', prose('Uno.'), b)));
});

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The model knows each section by a number that the product never sees. */
interface Modelled {
  title: string;
  sentences: string[];
}
type Model = Map<number, Modelled>;

test('a merge agrees with a model that knows which section is which, though no write sends ids', () => {
  const step = fc.record({ act: fc.constantFrom('rename', 'first', 'second', 'delete', 'add'), at: fc.nat(9) });
  const steps = fc.array(step, { maxLength: 4 });
  const titles = fc.array(fc.constantFrom('A', 'B', 'C'), { minLength: 2, maxLength: 5 });
  const nodeOf = (model: Model) =>
    holding(...[...model.values()].map(({ title, sentences }) => section(title, prose(sentences.join(' ')))));

  const property = fc.property(titles, steps, steps, (names, ...plans) => {
    const fresh = (title: string, n: number): Modelled => ({ title, sentences: [`One${n}.`, `Two${n}.`] });
    const origin: Model = new Map(names.map((title, n) => [n, fresh(title, n)]));
    const [main, branch] = plans.map((plan, side) => {
      const model = structuredClone(origin);
      let content: Content = nodeOf(model).content;
      plan.forEach(({ act, at }, turn) => {
        const [n, own] = [[...model.keys()][at % model.size], 10 * (side + 1) + turn];
        if (act === 'add') model.set(own, fresh(`New ${own}`, own));
        else if (act === 'rename') model.get(n)!.title = `Renamed ${own}`;
        else if (act !== 'delete') model.get(n)!.sentences[act === 'first' ? 0 : 1] = `Edit${own}.`;
        else if (model.size > 1) model.delete(n);
        content = continued(nodeOf(model).content, content);
      });
      return { model, node: { ...nodeOf(model), content } };
    });

    let clashes = false;
    const pick = <T>(was: T, one: T, other: T): T => {
      if (isSame(one, was) || isSame(one, other)) return other;
      clashes ||= !isSame(other, was);
      return one;
    };
    const expected: Model = new Map();
    for (const n of new Set([...origin.keys(), ...branch.model.keys(), ...main.model.keys()])) {
      const [was, one, other] = [origin.get(n), main.model.get(n), branch.model.get(n)];
      const merged =
        was && one && other
          ? {
              title: pick(was.title, one.title, other.title),
              sentences: was.sentences.map((text, k) => pick(text, one.sentences[k], other.sentences[k])),
            }
          : pick(was, one, other);
      if (merged) expected.set(n, merged);
    }

    const result = mergeNode({ base: nodeOf(origin), main: main.node, branch: branch.node });
    expect(result.clashes.length > 0).toBe(clashes);
    if (clashes) return;
    const [got, wanted] = [withoutIds(result.merged).content!.document ?? [], nodeOf(expected).content.document];
    expect(new Set(got)).toEqual(new Set(wanted));
    // The model does not say which side's additions come first.
    const older = nodeOf(new Map([...expected].filter(([n]) => origin.has(n)))).content.document;
    expect(got.filter((piece) => older.some((other) => isSame(piece, other)))).toEqual(older);
  });
  fc.assert(property, { seed: 16, numRuns: 400 });
});
