import { line } from '../../core/index.js';

/** In the order in which a map hands them to its branches, so that neighbours differ. */
export const PALETTE = [
  'blue',
  'green',
  'orange',
  'violet',
  'rose',
  'teal',
  'amber',
  'indigo',
  'pink',
  'lime',
  'cyan',
  'red',
  'purple',
  'emerald',
  'yellow',
  'sky',
  'fuchsia',
  'slate',
  'gray',
];

export const COLOR = line(20, {
  pattern: {
    regex: new RegExp(`^(${PALETTE.join('|')}|#([\\da-f]{3,4}|[\\da-f]{6}|[\\da-f]{8}))$`, 'i'),
    expected: `a hex colour such as #f59e0b, or one of ${PALETTE.toSorted().join(', ')}`,
  },
});
