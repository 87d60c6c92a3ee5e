import { gunzipSync } from 'node:zlib';
import type { Client } from '../support/client.js';
import { fragment, numbered } from '../support/maps.js';

type Request = [method: string, route: string, body?: object];
/** How many rows a story has in each table. */
export type Footprint = Record<string, number>;

const LABEL = /story-\d+-\d+/;
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g;

export const TABLES = [
  ...'boards blocks block_frames edges slices slice_activity kb_branches kb_nodes kb_links'.split(' '),
  ...'changes change_entries change_items events idempotent_replies'.split(' '),
];

/** Writes in all three domains, each of several rows. Whatever they make is named by the label. */
function* story(label: string): Generator<Request, void, any> {
  const map = yield ['POST', '/boards', { name: label }];
  const blocks = numbered(6, (n) => ({ title: label, parent: n > 0 ? `n${n >> 1}` : undefined }));
  const document = fragment(blocks, [{ source: 'n4', target: 'n5', kind: 'goal' }]);
  yield ['POST', `/boards/${map.id}/blocks`, { document }];

  const card = yield ['POST', '/slices', { title: label, spec: label }];
  yield ['POST', `/slices/${card.id}/notes`, { body: label }];

  const { id: branch } = yield ['POST', '/knowledge/branches', { name: label }];
  const node = `/knowledge/nodes/manual/component/${label}`;
  yield ['PUT', `${node}-whole`, { branch }];
  yield ['PUT', `${node}-part`, { branch }];
  yield ['POST', `${node}-whole/links`, { branch, relation: 'contains', dstKind: 'component', dstId: `${label}-part` }];
  yield ['POST', `/knowledge/branches/${branch}/merge`, {}];
}

/** Tells one story after another. A write that got no answer is sent again, under the same Idempotency-Key. */
export class Writer {
  /** For each story that it has begun, how many writes were acknowledged. */
  readonly acknowledged = new Map<string, number>();
  label: string;
  private steps: ReturnType<typeof story>;
  private request: Request;

  constructor(private readonly number: number) {
    this.beginStory();
  }

  /** Says whether the server answered. */
  async write(client: Client) {
    const done = this.acknowledged.get(this.label);
    const retryable = client.with({ 'idempotency-key': `${this.label}/${done}` });
    const reply = await retryable.request(...this.request).catch(() => undefined);
    if (!reply) return false;
    if (reply.status >= 300) throw new Error(`${this.request[1]} answered ${reply.status}: ${reply.text}`);
    this.acknowledged.set(this.label, done + 1);
    this.request = this.steps.next(reply.body).value as Request;
    if (!this.request) this.beginStory();
    return true;
  }

  private beginStory() {
    this.label = `story-${this.number}-${this.acknowledged.size}`;
    this.acknowledged.set(this.label, 0);
    this.steps = story(this.label);
    this.request = this.steps.next().value as Request;
  }
}

/** Every row, by table. A backup is one snapshot, and the only way into an embedded store that a server has open. */
async function rowsOf({ url, secret }: Client) {
  const response = await fetch(`${url}/api/v1/backup`, { headers: { authorization: `Bearer ${secret}` } });
  const lines = gunzipSync(await response.arrayBuffer())
    .toString()
    .trimEnd()
    .split('\n');
  const tables: Record<string, Record<string, string>[]> = {};
  let section: { table: string; columns: string[] };
  for (const line of lines.slice(1, -1).map((text) => JSON.parse(text))) {
    if (Array.isArray(line))
      tables[section.table].push(Object.fromEntries(section.columns.map((name, n) => [name, line[n]])));
    else tables[(section = line).table] = [];
  }
  return tables;
}

/** By label. A row is a story's if it holds the label, or the id of a map, block, card or change of that story. */
export async function footprintsIn(operator: Client) {
  const tables = await rowsOf(operator);
  const owners = new Map<string, string>();
  function ownerOf(row: Record<string, string>) {
    const text = Object.values(row).join(' ');
    const ids = [row.slice_id, ...(text.match(UUID) ?? [])];
    return text.match(LABEL)?.[0] ?? ids.map((id) => owners.get(id)).find(Boolean);
  }
  for (const row of [...tables.boards, ...tables.blocks, ...tables.slices]) owners.set(row.id, ownerOf(row));
  for (const row of tables.change_entries) owners.set(row.change_id, owners.get(row.change_id) ?? ownerOf(row));

  const footprints: Record<string, Footprint> = {};
  for (const table of TABLES) {
    for (const row of tables[table].filter(ownerOf)) {
      const footprint = (footprints[ownerOf(row)] ??= {});
      const place = row.status ? `${table} ${row.status}` : table;
      footprint[place] = (footprint[place] ?? 0) + 1;
    }
  }
  return footprints;
}
