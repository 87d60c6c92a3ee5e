// The MCP memory server's file: an entity or a relation on each line.
import { quote } from '../../../core/index.js';
import type { NodeName } from '../../knowledge-base/index.js';
import { fault, type Source } from '../importing/source.js';
import type { Tally } from '../importing/tally.js';
import { bullets, section, type Gathering } from './gathering.js';
import { isMapping, listOf, storable, textOf, textsOf, withKeys, type Mapping } from './values.js';

const KEYS = ['type', 'name', 'entityType', 'observations', 'from', 'to', 'relationType'];

interface Entity {
  line: number;
  fields: Mapping;
  observations: Set<string>;
}

/** Relations name an entity without its type, so the type cannot be part of its key. */
const nameOf = (id: string): NodeName => ({ source: 'memory', kind: 'entity', id });

export async function read(source: Source, tally: Tally, into: Gathering): Promise<void> {
  const entities = new Map<string, Entity>();
  for (const [line, record] of recordsIn(await source.text())) {
    const { type, ...rest } = withKeys(record, KEYS);
    const sort = textOf(type).normalize('NFKC').trim().toLowerCase();
    if (sort === 'entity') {
      const { name, entityType, observations, ...more } = rest;
      const id = required(name, 'name', line);
      const first = entities.get(id);
      if (first)
        tally.remark(
          line,
          `${quote(id)} is also on line ${first.line}. Their observations were put together, and the later type holds.`,
        );
      const entity = first ?? { line, fields: {}, observations: new Set() };
      entity.fields = { ...entity.fields, ...textsOf({ type: entityType ?? entity.fields.type, ...more }) };
      for (const observation of listOf(observations)) entity.observations.add(textOf(observation));
      entities.set(id, entity);
    } else if (sort === 'relation') {
      const { from, to, relationType, ...more } = rest;
      into.link(nameOf(required(from, 'from', line)), textOf(relationType), nameOf(required(to, 'to', line)), line);
      const extras = Object.keys(more).map(quote).join(', ');
      if (extras) tally.remark(line, `A link holds only its ends and its relation, so ${extras} was left out.`);
    } else {
      tally.skip('line', line, `Its type is ${quote(textOf(type))}, and only "entity" and "relation" are imported.`);
    }
  }
  for (const [id, { line, fields, observations }] of entities) {
    const content = { fields, document: section('Observations', bullets([...observations])) };
    into.define({ ...nameOf(id), title: id, content, where: line });
  }
  into.suggestSource('memory', 'MCP memory');
  into.suggestType({
    name: 'Entity',
    description: 'Someone or something that an assistant has learned about.',
    form: 'structured',
    fields: { type: 'Type', observations: { label: 'Observations', type: 'long-text' } },
  });
}

/** Also reads the same records as one JSON list, or as the `{entities, relations}` that the server's tools return. */
function recordsIn(text: string): [line: number, record: Mapping][] {
  const whole = parse(text).value;
  const values: [number, unknown][] = whole
    ? unpacked(whole).map((value) => [1, value])
    : text.split(/\r\n?|\n/).flatMap((line, index) => (line.trim() ? [[index + 1, parseLine(line, index + 1)]] : []));
  return values.map(([line, value]) => {
    if (isMapping(value)) return [line, value];
    throw fault(line, `${quote(value)} is not an entity or a relation. Each line must be one JSON object.`);
  });
}

function unpacked(whole: unknown): unknown[] {
  if (!isMapping(whole) || !('entities' in whole)) return listOf(whole);
  const typed = (list: unknown, type: string): unknown[] =>
    listOf(list).map((item) => (isMapping(item) ? { type, ...item } : item));
  return [...typed(whole.entities, 'entity'), ...typed(whole.relations, 'relation')];
}

function parseLine(text: string, line: number): unknown {
  const { value, problem } = parse(text);
  if (problem) throw fault(line, `It is not valid JSON: ${problem}. Correct or remove the line.`);
  return value;
}

function parse(text: string): { value?: unknown; problem?: string } {
  try {
    return { value: storable(JSON.parse(text)) };
  } catch (error) {
    return { problem: (error as Error).message.toWellFormed() };
  }
}

function required(value: unknown, key: string, line: number): string {
  const text = textOf(value).replaceAll(/\s/g, ' ').trim().normalize('NFC');
  if (text) return text;
  throw fault(line, `It has no "${key}". Add one, or remove the line.`);
}
