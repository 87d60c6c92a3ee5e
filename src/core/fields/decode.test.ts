import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Refusal } from '../refusal.js';
import { decode } from './decode.js';
import { Clearable, Field, Optional } from './field.js';
import { boolean, choice, id, integer, json, line, list, shape, text, time } from './value-types.js';

class Part {
  @Field(line(5)) name;
}

class Sample {
  @Optional(line(20)) title;
  @Optional(text({ mayBeEmpty: true })) body;
  @Optional(list(line(5), { max: 2 })) tags;
  @Optional(integer({ max: 9 })) limit = 5;
  @Optional(boolean) force;
  @Optional(choice('Status', ['open', 'shut'])) status;
  @Clearable(id('area', 'integer')) areaId;
  @Optional(list(shape(() => Part))) parts;
  @Optional(json()) content;
  @Optional(time) since;
}

test.each([
  [
    { tags: '["a"]', limit: '7', force: 'False', title: '[1]' },
    { tags: ['a'], limit: 7, force: false, title: '[1]' },
  ],
  [
    { tags: 'a, b', title: 2026, status: ' Open' },
    { tags: ['a, b'], title: '2026', status: 'open', limit: 5 },
  ],
  [
    { parts: ['{"name": "x"}'], content: '{"a": 1}' },
    { parts: [{ name: 'x' }], content: { a: 1 }, limit: 5 },
  ],
  [{ status: '', title: null, limit: '', tags: null, body: null }, { limit: 5 }],
  [
    { body: '', areaId: '' },
    { body: '', areaId: null, limit: 5 },
  ],
  [{ title: ' two\r\nlines ' }, { title: 'two lines', limit: 5 }],
])('%j is read by the declared types', (raw, expected) => {
  expect(JSON.parse(JSON.stringify(decode(Sample, raw)))).toEqual(expected);
});

test.each([
  [{ limit: 'many' }, '`limit` must be a whole number, not "many".'],
  [{ limit: 10 }, '`limit` must be at most 9, not 10.'],
  [{ titel: 'x' }, 'There is no argument "titel". Valid names: title, body'],
  [{ parts: [[]] }, '`parts[0]` must be an object, not a list.'],
  [{ parts: [{ name: 'toolong' }] }, '`parts[0].name` must have at most 5 characters, but has 7.'],
  [{ tags: [null] }, '`tags[0]` is required.'],
  [{ content: '{"a": 1,}' }, /`content` is not valid JSON: .*position 8/],
  [{ content: '{"a": [1, oops], "b": 2}' }, /Unexpected token 'o', .*oops/],
  [{ content: '{"a": ' }, 'Unexpected end of JSON input.'],
  [{ content: { key: ['\ud83c'] } }, '`content` contains half of a Unicode surrogate pair'],
])('%j is refused by name', (raw, message) => {
  expect(() => decode(Sample, raw)).toThrow(message);
});

test.each(['2026-03-01', '2026-03-01 09:30', '2026-03-01T09:30:00.123456+05:30', '20260301T0930Z'])(
  '%s is a time',
  (since) => expect(decode(Sample, { since }).since).toBe(since),
);

test.each(['2026-03', '2026-W10-1', '-2026-03-01', '0000-01-01', '2026-03-01T09', '2026-03-01T09:30+23:59'])(
  '%s is refused, since the database cannot read it',
  (since) => expect(() => decode(Sample, { since })).toThrow('`since` must be a time such as'),
);

test('any JSON is either read or refused', () => {
  const names = fc.constantFrom('title', 'body', 'tags', 'limit', 'force', 'status', 'areaId', 'parts', 'content');
  const outcomeOf = (raw) => {
    try {
      return decode(Sample, raw);
    } catch (error) {
      return error;
    }
  };
  const property = fc.property(names, fc.oneof(fc.jsonValue(), fc.json()), (name, value) => {
    expect([Sample, Refusal]).toContain(outcomeOf({ [name]: value }).constructor);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
