import { expect, test } from '@jest/globals';
import { parseDate } from './dates.js';

test.each([
  '2025-03-04T13:05:00Z',
  '2025-03-04T14:05:00.000000000+01:00',
  '2025-03-04 08:05:00 -0500',
  '2025/3/4 13:05',
  '20250304T130500Z',
  '04/Mar/25 1:05 PM',
  '04/Mär/25 13:05',
  '4.3.2025, 13:05',
  'March 4th, 2025 at 1:05 p.m.',
  'Tue, 04 Mar 2025 08:05:00 EST',
  'Tue Mar 04 2025 18:35:00 GMT+0530 (India Standard Time)',
  '45720.545139',
  '1741093500',
])('reads %s', (text) => {
  expect(parseDate(text, 'dmy')).toBe('2025-03-04T13:05:00.000Z');
});

test.each(['soon', '31/02/2025', '2025-03-04 25:00', '0001-01-01T00:00:00Z', '4 March'])(
  'finds no date in %s',
  (text) => {
    expect(parseDate(text, 'dmy')).toBeUndefined();
  },
);
