import { describe, expect, it } from '@jest/globals';
import { measure } from './measure.js';

describe('measure', () => {
  const title = 'Launch plan';
  const longTitle = 'word '.repeat(100);
  const longBody = 'Some text. '.repeat(45_000);
  const plain = measure({ title });

  it('grows wider with the title, and then taller', () => {
    expect(measure({ title: `${title} for spring` }).width).toBeGreaterThan(plain.width);
    expect(measure({ title: longTitle }).width).toBeLessThanOrEqual(280);
    expect(measure({ title: longTitle }).height).toBeGreaterThan(5 * plain.height);
  });

  it('gives an empty title one line', () => {
    expect(measure({ title: '' })).toEqual({ width: 64, height: plain.height });
  });

  it('makes room for a description and a body, unless they are blank', () => {
    expect(measure({ title, metaDescription: 'Why' }).height).toBeGreaterThan(plain.height);
    expect(measure({ title, body: 'How' }).height).toBeGreaterThan(plain.height);
    expect(measure({ title, metaDescription: '', body: ' \n' })).toEqual(plain);
  });

  it.each(['parent', 'portal', 'image'] as const)('makes a %s block larger', (variant) => {
    expect(measure({ title, variant }).width).toBeGreaterThan(plain.width);
  });

  it('honours a chosen size in whole pixels, within limits', () => {
    expect(measure({ title, width: 400.4, height: 199.6 })).toEqual({ width: 400, height: 200 });
    expect(measure({ title, width: 1e9, height: 1e9 })).toEqual({ width: 1600, height: 1600 });
  });

  it('never cuts the title', () => {
    expect(measure({ title: longTitle, width: 1, height: 1 })).toEqual(measure({ title: longTitle, width: 64 }));
    expect(measure({ title, body: longBody, maxHeight: 1 })).toEqual(plain);
  });

  it('caps the body', () => {
    expect(measure({ title, body: longBody }).height).toBeLessThanOrEqual(320);
    expect(measure({ title, body: longBody, maxHeight: 600 }).height).toBe(600);
  });
});
