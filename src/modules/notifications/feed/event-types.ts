import { line, list } from '../../../core/index.js';

const expected = 'an event type such as slice.shipped, or a family such as slice.*';

export const EVENT_TYPES = list(line(100, { pattern: { regex: /^[a-z_]+\.([a-z_]+|\*)$/, expected } }), { max: 100 });

/** An empty list matches every type. */
export function matchesType(types: readonly string[], type: string): boolean {
  return types.length === 0 || types.includes(type) || types.includes(type.replace(/\..*/, '.*'));
}
