import { quote, shorten } from '../../../core/index.js';
import type { NewEdge, NewNode } from '../../boards/index.js';
import { pack, type Packed } from '../importing/packed.js';
import { fault, type Source } from '../importing/source.js';
import type { Tally } from '../importing/tally.js';
import { MAP_FORMATS } from './map-formats.js';
import type { MapSettings } from './map-transfer.dto.js';
import { Draft } from './reading/draft.js';
import { LONGEST, oneLine } from './reading/text.js';

/** A file's map, fitted to the rules of maps. */
export interface IncomingMap {
  name: string;
  metaDescription?: string;
  settings: MapSettings;
  nodes: Packed<NewNode>;
  /** The line of the file that each node is on. */
  lines: number[];
  edges: Packed<NewEdge>;
}

export async function readWhole(format: string, source: Source, tally: Tally): Promise<IncomingMap> {
  const read = await MAP_FORMATS.find(({ id }) => id === format)!.reader();
  const draft = new Draft(tally);
  read((await source.text()).replaceAll(/\r\n?/g, '\n'), draft);
  if (draft.nodes.length === 0 && !draft.name) throw fault(undefined, 'It has no nodes to make a map of.');
  const stem = source.name.replace(/(\.mmap)?\.\w+$/i, '');
  const name = fit(draft, draft.name, LONGEST.name) ?? fit(draft, stem, LONGEST.name) ?? 'Imported map';
  const metaDescription = fit(draft, draft.description, LONGEST.description);
  const { nodes, edges } = draft.finish();
  const lines = draft.nodes.map(({ line }) => line);
  return { name, metaDescription, settings: draft.settings, nodes: await pack(nodes), lines, edges: await pack(edges) };
}

/** Returns the map's own name or description. What is too long for it goes to the first block. */
function fit(draft: Draft, text: string | undefined, most: number): string | undefined {
  const whole = oneLine(text ?? '');
  if (whole.length > most) {
    draft.nodes[0]?.body.push(whole);
    draft.tally.remark(undefined, `${quote(whole)} was shortened. All of it is in the body of the first block.`);
  }
  return shorten(whole, most) || undefined;
}
