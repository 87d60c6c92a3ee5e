import { expect, test } from '@jest/globals';
import { bylineOf } from './byline.js';

test.each([
  [{ name: 'Ana', keyName: 'Codex', byAssistant: true }, 'Codex, for Ana'],
  [{ name: 'Ana', keyName: null, byAssistant: true }, 'An assistant, for Ana'],
  [{ name: 'Ana', keyName: 'Web app', byAssistant: false }, 'Ana, via Web app'],
  [{ name: 'Owner', keyName: 'Owner', byAssistant: false }, 'Owner'],
  [{ name: 'Ana', keyName: null, byAssistant: false }, 'Ana'],
])('%j is worded as "%s"', (author, byline) => {
  expect(bylineOf(author)).toBe(byline);
});
