import {
  ArrayMaxSize,
  ArrayMinSize,
  IsArray,
  IsBoolean,
  IsIn,
  IsInt,
  IsISO8601,
  IsNumber,
  IsObject,
  IsString,
  IsUUID,
  Matches,
  Max,
  MaxLength,
  Min,
  MinLength,
  ValidateBy,
  type ValidationOptions,
} from 'class-validator';
import { count, quote } from '../text.js';
import {
  integer,
  line,
  type JsonType,
  type ListType,
  type NumberType,
  type TextType,
  type ValueType,
} from './value-types.js';

const MAX_JSON_DEPTH = 40;
const MAX_TEXT_ID_LENGTH = 600;
/** The part of ISO 8601 that PostgreSQL reads: a whole date, no hour without its minutes, and a zone under 16 hours. */
const READABLE_TIME =
  /^(?!0000)\d{4}(-\d\d-\d\d|\d{4}|-\d{3})([T ]\d\d:?\d\d(:?\d\d(\.\d{1,30})?)?(Z|[+-](0\d|1[0-5])(:?\d\d)?)?)?$/i;

/** Returns the class-validator rules of a type, first to last. Each message completes a sentence that starts with the argument. */
export function rulesFor(type: ValueType): PropertyDecorator[] {
  switch (type.kind) {
    case 'text':
      return textRules(type);
    case 'id':
      if (type.form === 'integer') return numberRules(integer());
      if (type.form === 'text') return textRules(line(MAX_TEXT_ID_LENGTH));
      return [IsUUID('loose', mustBe('a UUID taken from an earlier reply'))];
    case 'integer':
    case 'number':
      return numberRules(type);
    case 'boolean':
      return [IsBoolean(mustBe('true or false'))];
    case 'time':
      return timeRules();
    case 'choice':
      return [IsIn(type.values, mustBe(`one of ${type.values.join(', ')}`))];
    case 'list':
      return listRules(type);
    case 'shape':
      return [IsObject(mustBe('an object'))];
    case 'json':
      return [rootRule(type), storable()];
  }
}

function mustBe(expected: string): ValidationOptions {
  return { message: ({ value }) => `must be ${expected}, not ${quote(value)}` };
}

function sized(bound: string): ValidationOptions {
  return { message: ({ value }) => `must have ${bound}, but has ${value.length.toLocaleString('en-US')}` };
}

function textRules({ min, max, pattern, mayBeEmpty, mayBeSpace }: TextType): PropertyDecorator[] {
  const rules = [IsString(mustBe('text'))];
  if (max !== undefined) rules.push(MaxLength(max, sized(`at most ${count(max, 'character')}`)));
  if (!mayBeEmpty && !mayBeSpace) rules.push(Matches(/\S/, { message: 'must not be blank' }));
  if (min !== undefined) rules.push(MinLength(min, sized(`at least ${count(min, 'character')}`)));
  if (pattern) rules.push(Matches(pattern.regex, mustBe(pattern.expected)));
  return [...rules, storable()];
}

function numberRules({ kind, min, max }: NumberType): PropertyDecorator[] {
  const isNumeric = kind === 'integer' ? IsInt(mustBe('a whole number')) : IsNumber({}, mustBe('a number'));
  return [isNumeric, Min(min, mustBe(`at least ${min}`)), Max(max, mustBe(`at most ${max}`))];
}

function timeRules(): PropertyDecorator[] {
  const message = mustBe('a time such as 2026-03-01T09:30:00Z');
  return [IsISO8601({ strict: true }, message), Matches(READABLE_TIME, message)];
}

function listRules({ min, max }: ListType): PropertyDecorator[] {
  const rules = [IsArray(mustBe('a list'))];
  if (min !== undefined) rules.push(ArrayMinSize(min, sized(`at least ${count(min, 'item')}`)));
  if (max !== undefined) rules.push(ArrayMaxSize(max, sized(`at most ${count(max, 'item')}`)));
  return rules;
}

function rootRule({ root }: JsonType): PropertyDecorator {
  if (root === 'object') return IsObject(mustBe('a JSON object'));
  if (root === 'array') return IsArray(mustBe('a JSON list'));
  return ValidateBy(
    { name: 'structure', validator: { validate: (value) => typeof value === 'object' } },
    mustBe('a JSON object or list'),
  );
}

function storable(): PropertyDecorator {
  return ValidateBy(
    { name: 'storable', validator: { validate: (value) => whyUnstorable(value, 0) === undefined } },
    { message: ({ value }) => whyUnstorable(value, 0) ?? '' },
  );
}

/** PostgreSQL rejects NUL in text, and half a surrogate pair in JSON. */
function whyUnstorable(value: unknown, depth: number): string | undefined {
  if (typeof value === 'string') {
    if (value.includes('\0')) return 'contains a NUL character (\\u0000); remove it';
    return value.isWellFormed() ? undefined : 'contains half of a Unicode surrogate pair; send the whole character';
  }
  if (typeof value !== 'object' || value === null) return undefined;
  if (depth > MAX_JSON_DEPTH) return `must nest at most ${MAX_JSON_DEPTH} levels deep`;
  for (const [key, member] of Object.entries(value)) {
    const reason = whyUnstorable(key, depth) ?? whyUnstorable(member, depth + 1);
    if (reason) return reason;
  }
  return undefined;
}
