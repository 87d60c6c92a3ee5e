import { storable as storableText } from '../../../core/index.js';

// Reading the loosely typed values of YAML and JSON.
export type Mapping = Record<string, unknown>;

const MAX_DEPTH = 64;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Returns one value, or a list of them, as a list. */
export function listOf(value: unknown): unknown[] {
  return [value].flat().filter((item) => item != null && item !== '');
}

/** A list of plain values reads as a phrase, and any other structure as JSON. */
export function textOf(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  const isPlainList = Array.isArray(value) && value.every((item) => typeof item !== 'object' || item === null);
  return isPlainList ? listOf(value).join(', ') : JSON.stringify(value);
}

export function textsOf(mapping: Mapping): Record<string, string> {
  return Object.fromEntries(Object.entries(mapping).map(([name, value]) => [name, textOf(value)]));
}

/** Respells the keys that are one of `names` in another letter case, or with other separators. */
export function withKeys(mapping: Mapping, names: readonly string[]): Mapping {
  const spellings = new Map(names.filter((name) => !Object.hasOwn(mapping, name)).map((name) => [folded(name), name]));
  return Object.fromEntries(Object.entries(mapping).map(([key, value]) => [spellings.get(folded(key)) ?? key, value]));
}

function folded(key: string): string {
  return key.toLowerCase().replaceAll(/[\s_-]/g, '');
}

/** Escapes can spell characters that the database cannot hold, and YAML's aliases a value that holds itself. */
export function storable(value: unknown, depth = 0): unknown {
  if (depth > MAX_DEPTH) throw new RangeError(`it nests more than ${MAX_DEPTH} deep`);
  if (typeof value === 'string') return storableText(value);
  if (Array.isArray(value)) return value.map((item) => storable(item, depth + 1));
  if (!isMapping(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [storable(key), storable(item, depth + 1)]));
}
