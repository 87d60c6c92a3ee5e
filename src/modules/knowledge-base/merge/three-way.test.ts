import { expect, test } from '@jest/globals';
import type { Piece } from '../content/content.js';
import { mergeNode } from './three-way.js';

/** `A:x` is a section titled A that says x, and a bare word is a fragment. */
function node(outline: string) {
  const document = outline.split(' ').map((word): Piece => {
    const [title, text] = word.split(':');
    return text ? { type: 'section', title, children: [{ type: 'markdown', text }] } : { type: 'markdown', text: word };
  });
  return { title: 'Node', uri: null, content: { fields: {}, document } };
}

test.each([
  ['each side removes a namesake', 'A:1 A:2 A:3', 'A:2 A:3', 'A:1 A:2', 'A:2'],
  ['one removes a namesake, one edits the next', 'A:1 A:2', 'A:2', 'A:1 A:new', 'A:new'],
  ['one puts a namesake first, one edits the old', 'A:1', 'A:0 A:1', 'A:new', 'A:0 A:new'],
  ['one adds an opening, one a last section', 'A:1 end', 'start A:1 end', 'A:1 end B:1', 'start A:1 end B:1'],
  ['one adds an opening, one edits the ending', 'A:1 end', 'start A:1 end', 'A:1 fin', 'start A:1 fin'],
  ['each side edits one of two twins', 'A:1 A:1', 'A:x A:1', 'A:1 A:y', 'A:x A:y'],
  ['one reorders, one edits', 'A:1 B:1', 'B:1 A:1', 'A:new B:1', 'B:1 A:new'],
])('%s', (_case, base, one, other, expected) => {
  for (const [main, branch] of [
    [one, other],
    [other, one],
  ]) {
    const sides = { base: node(base), main: node(main), branch: node(branch) };
    expect(mergeNode(sides)).toEqual({ merged: node(expected), clashes: [] });
  }
});
