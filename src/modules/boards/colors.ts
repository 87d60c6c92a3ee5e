import { line } from '../../core/index.js';
import { HUES } from '../../shared/hues.js';

export const PALETTE = Object.keys(HUES);

export const COLOR = line(20, {
  pattern: {
    regex: new RegExp(`^(${PALETTE.join('|')}|#([\\da-f]{3,4}|[\\da-f]{6}|[\\da-f]{8}))$`, 'i'),
    expected: `a hex colour such as #f59e0b, or one of ${PALETTE.toSorted().join(', ')}`,
  },
});
