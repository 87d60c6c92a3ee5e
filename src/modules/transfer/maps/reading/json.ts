import { sentenceCase } from 'change-case';
import { printParseErrorCode, visit } from 'jsonc-parser';
import { Refusal, type RawInput } from '../../../../core/index.js';
import { MAX_BLOCKS, MAX_LINKS } from '../../../boards/index.js';
import { fault } from '../../importing/source.js';
import { tooMany } from './draft.js';

const MAX_NESTING = 50;

export interface Entry {
  line: number;
  fields: RawInput;
}

/** Returns a JSON object with lists of `nodes` and `edges`, each of which knows its line. */
export function parseGraph(text: string): { heading: RawInput; nodes: Entry[]; edges: Entry[] } {
  const lines = scan(text);
  const document: unknown = JSON.parse(text);
  if (!isObject(document)) throw fault(1, 'It should be a JSON object with `nodes` and `edges`.');
  const { nodes, edges, ...heading } = document;
  return { heading, nodes: entriesOf(nodes, 'nodes', lines.nodes), edges: entriesOf(edges, 'edges', lines.edges) };
}

export function isObject(value: unknown): value is RawInput {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Gives a refusal the line that it is about. */
export function atLine<Result>(line: number | undefined, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof Refusal ? fault(line, error.message) : error;
  }
}

function entriesOf(list: unknown, name: string, lines: number[]): Entry[] {
  if (list === undefined || list === null) return [];
  if (!Array.isArray(list)) throw fault(undefined, `\`${name}\` should be a list.`);
  return list.map((fields: unknown, index) => {
    if (isObject(fields)) return { line: lines[index]!, fields };
    throw fault(lines[index], `\`${name}[${index}]\` should be an object.`);
  });
}

/** Finds the lines, and any fault or excess, before anything is built in memory. */
function scan(text: string): Record<'nodes' | 'edges', number[]> {
  const lines = { nodes: [] as number[], edges: [] as number[] };
  let list: number[] | undefined;
  let depth = 0;
  const noteValue = (line: number): void => {
    if (depth === 2) list?.push(line + 1);
    if (lines.nodes.length > MAX_BLOCKS) throw tooMany('block');
    if (lines.edges.length > MAX_LINKS) throw tooMany('link');
  };
  const enter = (_offset: number, _length: number, line: number): void => {
    noteValue(line);
    if (++depth > MAX_NESTING) throw fault(line + 1, 'Its JSON nests too deeply. List the nodes side by side.');
  };
  const leave = (): void => void depth--;
  visit(
    text,
    {
      onObjectProperty(name) {
        if (depth === 1) list = name === 'nodes' || name === 'edges' ? lines[name] : undefined;
      },
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onLiteralValue: (_value, _offset, _length, line) => noteValue(line),
      onError(code, _offset, _length, line) {
        throw fault(line + 1, `It is not valid JSON: ${sentenceCase(printParseErrorCode(code)).toLowerCase()}.`);
      },
    },
    { disallowComments: true },
  );
  return lines;
}
