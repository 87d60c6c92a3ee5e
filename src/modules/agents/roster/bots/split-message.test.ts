import { expect, test } from '@jest/globals';
import { splitMessage } from './split-message.js';

test.each([
  ['what fits stays whole', '0123456789', ['0123456789']],
  ['a line is preferred to a word', 'one two\nx y z', ['one two\n', 'x y z']],
  ['a word is preferred to a cut', 'first second', ['first ', 'second']],
  ['an early space does not make a tiny part', 'a 0123456789', ['a 01234567', '89']],
  ['an emoji is not halved', 'a😀😀😀😀😀', ['a😀😀😀😀', '😀']],
  ['blank parts are dropped', `a${' '.repeat(19)}b`, [`a${' '.repeat(9)}`, 'b']],
])('%s', (_rule, text, parts) => {
  expect(splitMessage(text, 10)).toEqual(parts);
});
