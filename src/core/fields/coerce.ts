import { Refusal } from '../refusal.js';
import type { ListType, ValueType } from './value-types.js';

const DECIMAL = /^[+-]?\d+(\.\d+)?$/;

/**
 * Reads a value by its declared type, because models and query strings send numbers, flags and structures as text.
 * What cannot be read is returned as it came, for the rules to refuse.
 */
export function coerce(type: ValueType, value: unknown, path: string): unknown {
  if (typeof value === 'number' && (type.kind === 'text' || (type.kind === 'id' && type.form === 'text'))) {
    return String(value);
  }
  if (typeof value !== 'string') return value;
  const trimmed = value.trim();
  switch (type.kind) {
    case 'text':
      return type.singleLine ? trimmed.replaceAll(/[\r\n\t]+/g, ' ') : value;
    case 'id':
      if (type.form === 'integer') return readNumber(trimmed);
      return type.form === 'uuid' ? trimmed.toLowerCase() : trimmed;
    case 'integer':
    case 'number':
      return readNumber(trimmed);
    case 'boolean':
      return /^(true|false)$/i.test(trimmed) ? trimmed.toLowerCase() === 'true' : value;
    case 'choice':
      return type.values.find((allowed) => allowed.toLowerCase() === trimmed.toLowerCase()) ?? value;
    case 'time':
      return trimmed;
    case 'list':
      return readList(type, trimmed, path);
    case 'shape':
    case 'json':
      return parseJson(trimmed, path);
  }
}

function readNumber(source: string): number | string {
  return DECIMAL.test(source) ? Number(source) : source;
}

function readList({ item }: ListType, source: string, path: string): unknown {
  if (source.startsWith('[')) return parseJson(source, path);
  // A comma can be part of free text, but never of an id or a choice.
  return item.kind === 'id' || item.kind === 'choice' ? source.split(',') : [source];
}

function parseJson(source: string, path: string): unknown {
  try {
    return JSON.parse(source);
  } catch (error) {
    const reason = (error as SyntaxError).message.toWellFormed();
    const located = /at position \d/.test(reason)
      ? reason
      : `${reason.split(/, (?:\.\.\.)?"/)[0]} at position ${faultIn(source)}`;
    throw new Refusal('invalid', `\`${path}\` is not valid JSON: ${located}. Correct it and send it again.`);
  }
}

/** V8 gives no position for a stray character or an early end. It is where the first prefix with a stray one ends. */
function faultIn(source: string): number {
  let [low, high] = [0, source.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (hasStrayCharacter(source.slice(0, middle + 1))) high = middle;
    else low = middle + 1;
  }
  return low;
}

function hasStrayCharacter(prefix: string): boolean {
  try {
    JSON.parse(prefix);
    return false;
  } catch (error) {
    return (error as SyntaxError).message.endsWith('is not valid JSON');
  }
}
