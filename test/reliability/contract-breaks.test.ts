import { describe, expect, test } from '@jest/globals';
import { contractBreaks } from '../../scripts/compatibility/contract-breaks.js';

const text = { type: 'string' };
const orNull = (schema: object) => ({ anyOf: [schema, { type: 'null' }] });
const choice = (...values: string[]) => ({ ...text, enum: values });
const listOf = (items: object) => ({ type: 'array', items });
const object = (properties: object, ...required: string[]) => ({ type: 'object', properties, required });
const content = (schema: object) => ({ content: { 'application/json': { schema } } });

const tools = (inputSchema: object, name = 'tool') => ({
  'mcp-tools.json': JSON.stringify({ tools: [{ name, inputSchema }] }),
});

function api({ path = '/cards', status = 200, reply = {}, ...operation }) {
  const responses = { [status]: content({ $ref: '#/components/schemas/Reply' }) };
  const paths = { [path]: { post: { operationId: 'add', responses, ...operation } } };
  return { 'openapi.json': JSON.stringify({ paths, components: { schemas: { Reply: reply } } }) };
}

describe('an input', () => {
  test.each([
    ['tool.a was removed', object({ a: text }), object({})],
    ['tool now requires a', object({ a: text }), object({ a: text }, 'a')],
    ['tool now requires b', object({}), object({ b: text }, 'b')],
    ['tool.action lost the value b', object({ action: choice('a', 'b') }), object({ action: choice('a') })],
    ['tool now takes only listed values', text, choice('a')],
    ['tool no longer takes null', orNull(text), text],
    ['tool has a new pattern', text, { ...text, pattern: '^a' }],
    ['tool changed type from number to integer', { type: 'number' }, { type: 'integer' }],
    ['tool narrowed maxLength from 9 to 8', orNull({ maxLength: 9 }), orNull({ maxLength: 8 })],
    ['tool narrowed maxItems from none to 5', {}, { maxItems: 5 }],
    ['tool[] narrowed minimum from none to 0', listOf({}), listOf({ minimum: 0 })],
  ])('breaks when %s', (sentence, released, current) => {
    expect(contractBreaks(tools(released), tools(current))).toEqual([`mcp-tools.json: ${sentence}`]);
  });

  test('may accept more', () => {
    const released = object({ a: choice('x'), b: choice('x'), c: { type: 'integer', minimum: 1, maximum: 5 } }, 'a');
    const current = object({ a: orNull(choice('x', 'y')), b: text, c: { type: 'number', minimum: 0 }, d: text });
    expect(contractBreaks(tools(released), tools(current))).toEqual([]);
  });

  test('with a union is not passed unexamined', () => {
    expect(() => contractBreaks(tools(text), tools({ anyOf: [text, listOf(text)] }))).toThrow('union');
  });
});

describe('an output', () => {
  const children = listOf({ $ref: '#/components/schemas/Reply' });

  test.each([
    ['reply.a was removed', object({ children, a: text }, 'a'), object({ children })],
    ['reply.a may now be null', object({ a: text }), object({ a: orNull(text) })],
    ['reply may now leave out a', object({ a: text }, 'a'), object({ a: text })],
    ['reply lost the value b', choice('a', 'b'), choice('a')],
    ['reply changed type from integer to number', { type: 'integer' }, { type: 'number' }],
    ['reply is no longer a date-time', { ...text, format: 'date-time' }, text],
  ])('breaks when %s', (sentence, released, current) => {
    expect(contractBreaks(api({ reply: released }), api({ reply: current }))).toEqual([
      `openapi.json: POST /cards 200 application/json ${sentence}`,
    ]);
  });

  test('may promise more', () => {
    const [released, current] = [object({ a: orNull(text) }), object({ a: choice('x'), b: text }, 'a', 'b')];
    expect(contractBreaks(api({ reply: released }), api({ reply: current }))).toEqual([]);
  });
});

const tag = { name: 'tag', in: 'query', schema: text };
const graphql = (fields: string) => ({ 'session.graphql': `type Query { ${fields} }` });

test.each([
  ['tool was removed', tools(text), tools(text, 'other')],
  ['POST /cards was removed', api({}), api({ path: '/slices' })],
  ['is no longer called add', api({}), api({ operationId: 'create' })],
  ['200 application/json reply was removed', api({}), api({ status: 201 })],
  ['request.query.tag was removed', api({ parameters: [tag] }), api({})],
  ['request now requires query.tag', api({}), api({ parameters: [{ ...tag, required: true }] })],
  ['request now requires body', api({}), api({ requestBody: { ...content(text), required: true } })],
  [
    'request.body.a was removed',
    api({ requestBody: content(object({ a: text })) }),
    api({ requestBody: content(object({})) }),
  ],
  ['Query.a changed type from Int! to Int', graphql('a: Int!'), graphql('a: Int')],
  ['session.graphql: was removed', graphql('a: Int'), {}],
])('a contract breaks when %s', (sentence, released, current) => {
  expect(contractBreaks(released, current)).toEqual([expect.stringContaining(sentence)]);
});

test('an event may gain fields, and may not lose one or be removed', () => {
  const events = (declared: object) => ({ 'events.json': JSON.stringify({ events: declared }) });
  const released = events({ 'a.made': { data: object({ id: text }, 'id') }, 'a.gone': { data: object({}) } });
  const current = events({ 'a.made': { data: object({ name: text }) }, 'b.made': { data: object({}) } });
  expect(contractBreaks(released, current)).toEqual([
    'events.json: a.made.id was removed',
    'events.json: a.gone was removed',
  ]);
});
