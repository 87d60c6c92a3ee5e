import { decode, fieldsOf, given, ignoredBy, quote, type RawInput, type Shape } from '../../../../core/index.js';
import { NewEdge, NewNode } from '../../../boards/index.js';
import { fault } from '../../importing/source.js';
import { MapSettings } from '../map-transfer.dto.js';
import type { Draft, DraftNode } from './draft.js';
import { atLine, isObject, parseGraph, type Entry } from './json.js';
import { listOf, LONGEST } from './text.js';

export function readMmap(text: string, draft: Draft): void {
  const { heading, nodes, edges } = parseGraph(text);
  const parents = nodes.map((entry) => readNode(entry, draft));
  for (const [index, parent] of parents.entries()) hang(draft.nodes[index]!, parent, draft);
  for (const entry of edges) readEdge(entry, draft);
  readHeading(heading, draft);
}

function readHeading({ version = 'mmap.v1', name, desc, arrange, style, skills, roots }: RawInput, draft: Draft): void {
  if (typeof version !== 'string' || version.toLowerCase() !== 'mmap.v1') {
    throw fault(undefined, `Its \`version\` is ${quote(version)}, and only "mmap.v1" can be read.`);
  }
  if (roots) throw fault(undefined, 'It is a map read as a tree. Export the map as mmap, which lists its `nodes`.');
  if (typeof name === 'string') draft.name = name;
  if (typeof desc === 'string') draft.description = desc;
  const settings = decode(MapSettings, Object.assign({}, ...[arrange, style].filter(isObject)));
  const isPlaced = draft.nodes.every((node) => node.positionX !== undefined || node.positionY !== undefined);
  const keepsArranged =
    draft.nodes.length === 0 ? settings.keepsArranged : !isPlaced || settings.keepsArranged === true;
  draft.settings = given({ ...settings, keepsArranged });
  if (Array.isArray(skills) && skills.length > 0) draft.remarkOnce('The skills of the map are not put on the new one.');
}

/** Returns the name of its parent, which may come later in the file. */
function readNode({ line, fields }: Entry, draft: Draft): string | undefined {
  const { known, homeless } = sortFields(NewNode, fields);
  if (Array.isArray(fields.links)) draft.remarkOnce('Links from blocks to cards and knowledge are left out.');
  if (typeof known.metaDescription === 'string' && known.metaDescription.length > LONGEST.description) {
    homeless.push(['description', known.metaDescription]);
    delete known.metaDescription;
  }
  // The draft fits a title that is blank or too long.
  const title = typeof known.title === 'string' ? known.title : undefined;
  const checked = atLine(line, () => decode(NewNode, title === undefined ? known : { ...known, title: '-' }, 'node'));
  const { ref, id, parent, content, ...node } = checked;
  draft.add({ ...node, line, title: title ?? node.title, body: [content, listOf(homeless)] }, ref ?? id);
  return parent;
}

function hang(node: DraftNode, parent: string | undefined, draft: Draft): void {
  node.parent = draft.find(parent);
  if (parent === undefined || node.parent) return;
  throw fault(node.line, `The \`parent\` ${quote(parent)} is not a node in the file. Correct it, or remove it.`);
}

function readEdge({ line, fields }: Entry, draft: Draft): void {
  const { known, homeless } = sortFields(NewEdge, fields);
  const label = typeof known.label === 'string' ? known.label : undefined;
  const edge = atLine(line, () => decode(NewEdge, label === undefined ? known : { ...known, label: null }, 'edge'));
  draft.link({ ...edge, line, label: label ?? edge.label, isSolid: edge.kind !== 'goal' });
  draft.find(edge.source)?.body.push(listOf(homeless.map(([name, value]) => [`link ${name}`, value])));
}

function sortFields(shape: Shape, fields: RawInput): { known: RawInput; homeless: [string, unknown][] } {
  const names = new Set([...fieldsOf(shape).map(({ name }) => name), ...ignoredBy(shape)]);
  const entries = Object.entries(fields);
  return {
    known: Object.fromEntries(entries.filter(([name]) => names.has(name))),
    homeless: entries.filter(([name]) => !names.has(name)),
  };
}
