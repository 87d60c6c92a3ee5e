import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { contrast, toHex } from '../../../shared/surfaces.js';
import { paintOf } from './paint.js';

test('text can be read on any fill', () => {
  const color = fc.oneof(
    fc.stringMatching(/^#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})$/),
    fc.constantFrom('amber', 'Blue', null),
  );
  const property = fc.property(color, color, fc.constantFrom('trunk', 'bough', 'twig'), (text, bgColor, prominence) => {
    const paint = paintOf({ color: text, bgColor }, prominence);
    expect(contrast(paint.text, paint.fill)).toBeGreaterThanOrEqual(3);
  });
  fc.assert(property, { seed: 1 });
});

test('chosen colours are kept, the light one of a pair first', () => {
  expect(paintOf({ color: '#800', bgColor: '#000', bgColorLight: '#FED' }, 'twig')).toMatchObject({
    text: '#880000',
    fill: '#ffeedd',
  });
  expect(toHex('#00000080')).toBe('#7f7f7f');
});
