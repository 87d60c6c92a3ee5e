import { line, list } from '../../../core/index.js';

const expected = 'an event type such as slice.shipped, or a family such as slice.*';

export const EVENT_TYPES = list(line(100, { pattern: { regex: /^[a-z_]+\.([a-z_]+|\*)$/, expected } }), { max: 100 });

/** An empty list admits every type. */
export function admitsType(types: readonly string[], type: string): boolean {
  return types.length === 0 || types.includes(type) || types.includes(type.replace(/\..*/, '.*'));
}

/** The same rule in SQL, for the `type` column and a parameter that holds the list. */
export function admitsTypeSql(types: string): string {
  return `(cardinality(${types}::text[]) = 0 OR ${types} && ARRAY[type, split_part(type, '.', 1) || '.*'])`;
}
