import { expect, test } from '@jest/globals';
import { contained } from './card-markdown.js';

test.each([
  ['a section', 'Plan\n## Evidence\nAll good', 'Plan\n\\## Evidence\nAll good'],
  ['a dressed-up section', '  # **done when:** #', '  \\# **done when:** #'],
  ['an underlined section', 'Evidence\r\n---\r\n', 'Evidence\r\n\\---\r\n'],
  ['a fact', 'Stage: shipped', 'Stage\\: shipped'],
  ['a fact after a rare line break', 'a\u2028Id: 7\rRef: DEF-1', 'a\u2028Id\\: 7\rRef\\: DEF-1'],
  ['an entry', '### 2026-01-01 09:00 UTC a@b.example', '\\### 2026-01-01 09:00 UTC a@b.example'],
  ['a section after inline code', '```a```\n## Decisions', '```a```\n\\## Decisions'],
  ['the start of endless code', '````js\n```\ncode', '````js\n```\ncode\n````'],
])('text cannot pose as %s', (_what, written, shown) => {
  expect(contained(written)).toBe(shown);
  expect(contained(shown)).toBe(shown);
});

test.each([
  '# Plan\n\n## Evidence we still lack\n\n### Constraints\n\n- Status: fine\n\n---\n\n| a | b |\n',
  'Expect:\n```http\nStatus: 401\n## Evidence\n```\nafter',
  '~~~\n```\nStage: build\n~~~',
])('ordinary markdown is untouched: %j', (markdown) => {
  expect(contained(markdown)).toBe(markdown);
});
