import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { textWidth } from './glyphs.js';
import { wrap } from './wrap.js';

describe('wrap', () => {
  it('breaks between words', () => {
    expect(wrap('one two  three four', 70, 14)).toEqual(['one two', 'three four']);
  });

  it('keeps line breaks and blank lines', () => {
    expect(wrap('one\r\n\ntwo', 200, 14)).toEqual(['one', '', 'two']);
  });

  it('breaks a word that no line can hold', () => {
    expect(wrap('aaaaaaaaaa', 24, 10)).toEqual(['aaaa', 'aaaa', 'aa']);
  });

  it('breaks CJK anywhere but before punctuation', () => {
    expect(wrap('日本語。地図', 30, 10)).toEqual(['日本', '語。地', '図']);
  });

  it('never splits an emoji or an accented letter', () => {
    const glyphs = ['👩‍👩‍👧', '🇯🇵', '👍🏽', 'e\u0301'];
    expect(wrap(glyphs.join(''), 1, 14)).toEqual(glyphs);
  });

  it('fits every line and loses nothing but white space', () => {
    const texts = fc.array(fc.string({ unit: 'grapheme' }), { maxLength: 30 }).map((words) => words.join(' '));
    const property = fc.property(texts, fc.integer({ min: 20, max: 400 }), (text, width) => {
      const lines = wrap(text, width, 14);
      expect(lines.filter((line) => textWidth(line, 14) > width)).toEqual([]);
      expect(lines.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
    });
    fc.assert(property, { seed: 7 });
  });
});
