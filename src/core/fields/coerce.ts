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
      return type.form === 'uuid' ? withoutLabel(trimmed.toLowerCase(), type.of) : trimmed;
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

/** Search, links and history name a block `block:UUID`, and callers pass that on as they got it. */
function withoutLabel(id: string, of: string): string {
  return id.startsWith(`${of}:`) ? id.slice(of.length + 1) : id;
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
    throw new Refusal('invalid', `\`${path}\` is not valid JSON: ${reason}. Correct it and send it again.`);
  }
}
