// Values that tend to break things, by declared type. None is an address that could be connected to.
import { fieldsOf, MAX_INTEGER, type FieldSpec, type ValueType } from '../../src/core/index.js';

const nested = (depth: number, open: string, close: string) => `${open.repeat(depth)}0${close.repeat(depth)}`;

const TEXTS = [
  ['', ' ', '\n', '\u200b', '\u202e\u0301', '😀', 'İß\ufb03', 'a\0b', '\ud800', 'a\udc00'],
  [`'; --`, '"', '%_\\', '\\', '$1 $& $`', '([*+?', 'a & !b | :*', '{a,"b}', '<a>&amp;]]>', '../..', 'a/b/c', ':', '#'],
  ['__proto__', 'constructor', 'toString', 'main', 'null', 'NaN', '0', '-1', '2147483648', '9'.repeat(30)],
].flat();
const NUMBERS = [0, -1, 0.5, 1e-320, 32_768, MAX_INTEGER, MAX_INTEGER + 1, 2 ** 53, 1e21, -1e308];
const STRUCTURES = [
  ['[]', '{}', '[null]', '[[]]', '[{}]', '{"":null}', '{"a":"\\u0000"}', '{"\\ud800":1}', '{"toString":1}'],
  ['{"__proto__":{"polluted":true}}', '{"constructor":{"prototype":{"polluted":true}}}'],
  [nested(38, '{"a":', '}'), nested(1000, '[', ']')],
]
  .flat()
  .map((source) => JSON.parse(source));
const TIMES = [
  ['2026-02-30T00:00:00Z', '0000-01-01T00:00:00Z', '0001-01-01T00:00:00+14:00', '9999-12-31T23:59:59-12:00'],
  ['2026', '2026-03', '2026-W10-1', '2026-060', '20260301T0930', '2026-03-01T09', '2026-03-01T09,5', '-2026-03-01'],
  ['2026-03-01T24:00:00Z', '2026-03-01T23:59:60Z', '2026-03-01T09:30:00+23:59', '+275760-09-14', 'infinity'],
].flat();
const NO_UUID = '00000000-0000-0000-0000-000000000000';
const REFERENCES = [NO_UUID, 'block:x', `block:${NO_UUID}`, 'slice:2147483648', 'node:a/b', 'TL-99999999999', '//'];
/** In the form that lists give out, with positions that no list gave. */
const CURSORS = ['1', '-1', '9'.repeat(15), 'x', ''].flatMap((part) =>
  [[part], [part, part], [part, part, part], ['0', part], ['0', '', part]].map((position) =>
    Buffer.from(position.join('\0')).toString('base64url'),
  ),
);
/** As text, which is read as the structure that it spells. */
const TOO_DEEP = [nested(20_000, '[', ']'), nested(20_000, '{"a":', '}')];

const WRONG_TYPES = [null, '', true, 7, 'word', [], {}, ['word'], { toString: 1 }];

/** For a place whose type is not declared: inside free-form JSON, or in a file. */
const ANY_VALUE: unknown[] = [null, true, 'x'.repeat(3000), ...TEXTS, ...NUMBERS, ...STRUCTURES];
export const ANY_TEXT = [...TEXTS, ...TIMES, ...NUMBERS.map(String), 'x'.repeat(3000)];

/** Text that does not compress, since an index takes far more of text that does. */
const dense = (length: number) =>
  Array.from({ length }, (_, n) => String.fromCodePoint(0x4e00 + ((n * n * 7919 + n * 104_729) % 20_011))).join('');

function valuesFor(type: ValueType, valid: unknown): unknown[] {
  switch (type.kind) {
    case 'text': {
      const { max = 300_000 } = type;
      return [...TEXTS, 'x'.repeat(max), 'x'.repeat(max + 1), dense(Math.min(max, 5000)), 'http://', 'http://['];
    }
    case 'id':
      return type.form === 'integer'
        ? NUMBERS
        : [...REFERENCES, ...(type.form === 'text' ? [...TEXTS, dense(600)] : [])];
    case 'integer':
    case 'number':
      return [...NUMBERS, type.min, type.min - 1, type.max, type.max + 1, 'Infinity'];
    case 'boolean':
      return [false, 'TRUE'];
    case 'time':
      return TIMES;
    case 'choice':
      return [...type.values, 'constructor'];
    case 'list': {
      const repeated = (length: number) => Array.from({ length }, () => valid[0]);
      return [[null], '[', ',', TOO_DEEP[0], repeated(2), repeated(Math.min((type.max ?? 100) + 1, 1001))];
    }
    case 'shape':
    case 'json':
      return [...STRUCTURES, ...TOO_DEEP, '{'];
  }
}

type Path = (string | number)[];

/** A place in an input: the values to try there, and the way to put one in. */
export interface Spot {
  path: Path;
  values: unknown[];
  put(holder: any, value: unknown): any;
}

/** Makes a valid value of a field, for where the input has none to start from. */
type Sampler = (field: Pick<FieldSpec, 'name' | 'type'>) => unknown;

/** Every field of an input, given or not, at any depth. */
export function spotsOf(fields: readonly FieldSpec[], input: object, sample: Sampler): Spot[] {
  return fields.flatMap(({ name, type }) => {
    const valid = ['list', 'shape', 'json'].includes(type.kind) ? (input[name] ?? sample({ name, type })) : undefined;
    const spots = name === 'cursor' ? [whole([...CURSORS, ...WRONG_TYPES])] : spotsIn(type, valid, sample);
    return under(name, valid, spots);
  });
}

function spotsIn(type: ValueType, valid: any, sample: Sampler): Spot[] {
  const itself = whole([...valuesFor(type, valid), ...WRONG_TYPES]);
  if (type.kind === 'list') return [itself, ...under(0, valid[0], spotsIn(type.item, valid[0], sample))];
  if (type.kind === 'shape') return [itself, ...spotsOf(fieldsOf(type.shape()), valid, sample)];
  return type.kind === 'json' ? [itself, ...spotsInJson(valid)] : [itself];
}

/** Everything inside a JSON value. */
export function spotsInJson(json: unknown): Spot[] {
  if (typeof json !== 'object' || json === null) return [];
  return Object.entries(json).flatMap(([key, inner]) => under(key, inner, [whole(ANY_VALUE), ...spotsInJson(inner)]));
}

const whole = (values: unknown[]): Spot => ({ path: [], values, put: (_holder, value) => value });

function under(key: string | number, valid: unknown, spots: Spot[]): Spot[] {
  return spots.map(({ path, values, put }) => ({
    path: [key, ...path],
    values,
    put: (holder, value) =>
      Object.assign(Array.isArray(holder) ? [...holder] : { ...holder }, { [key]: put(holder[key] ?? valid, value) }),
  }));
}
