import { Refusal } from '../core/refusal.js';
import type { Key, NewKey, Person } from '../modules/identity/index.js';
import { clientSetup, integrationSetup, personSetup } from '../shared/client-setup.js';
import { Api } from './api.js';
import type { Connection } from './connection.js';

interface Place {
  workspace?: string;
}

interface CreateOptions extends Place {
  full?: boolean;
  integration?: boolean;
  readOnly?: boolean;
  toolsets?: string;
  board?: string;
  branch?: string;
  for?: string;
  quiet?: boolean;
}

/** The server's sentences name its arguments; here they are options. */
const OPTION_OF: Record<string, string> = {
  kind: '--full',
  userId: '--for',
  boardId: '--board',
  branchId: '--branch',
  toolsets: '--toolsets',
};

const KINDS = {
  assistant: { name: 'Assistant', setup: clientSetup },
  full: { name: 'Full key', setup: personSetup },
  integration: { name: 'Integration', setup: integrationSetup },
};

export async function createKey(server: Connection, name: string | undefined, options: CreateOptions): Promise<void> {
  const api = apiOf(server, options);
  const kind = options.full ? 'full' : options.integration ? 'integration' : 'assistant';
  const { id, secret } = await api.call<NewKey & { secret: string }>('POST', '/keys', {
    name: name ?? KINDS[kind].name,
    kind,
    userId: options.for === undefined ? undefined : await userIdOf(api, options.for),
    readOnly: options.readOnly,
    toolsets: notEmpty('--toolsets', options.toolsets),
    boardId: notEmpty('--board', options.board),
    branchId: notEmpty('--branch', options.branch),
  });
  const setup = KINDS[kind].setup(await server.publicUrl(), secret);
  console.log(options.quiet ? secret : `Made key ${id}.\n\n${setup}`);
}

export async function listKeys(server: Connection, place: Place): Promise<void> {
  const api = apiOf(server, place);
  const [keys, members] = [await api.all<Key>('keys'), await api.all<Person>('members')];
  const emails = new Map(members.map(({ userId, email }) => [userId, email]));
  const rows = keys.map((key) => [
    key.id,
    key.name,
    emails.get(key.userId) ?? key.userId,
    key.lastUsedAt?.slice(0, 10) ?? 'never',
    accessOf(key),
  ]);
  console.log(columns([['ID', 'NAME', 'FOR', 'LAST USED', 'ACCESS'], ...rows]));
}

export async function revokeKey(server: Connection, id: string, place: Place): Promise<void> {
  const key = await apiOf(server, place).call<Key>('DELETE', `/keys/${encodeURIComponent(id)}`);
  console.log(`Revoked "${key.name}".`);
}

function apiOf(server: Connection, { workspace }: Place): Api {
  return new Api(server, { workspace, optionOf: OPTION_OF });
}

/** The server reads "" as left out, so an unset shell variable would quietly make a wider key than was meant. */
function notEmpty(option: string, value: string | undefined): string | undefined {
  if (value?.trim() === '') throw new Refusal('invalid', `${option} is empty. Give it a value, or leave it out.`);
  return value;
}

export async function userIdOf(api: Api, email: string): Promise<string> {
  const member = (await api.all<Person>('members')).find((person) => person.email === email.toLowerCase());
  if (member) return member.userId;
  throw new Refusal('not_found', `No member has the email "${email}". Add them first with POST /api/v1/members.`);
}

function accessOf({ kind, readOnly, toolsets, boardId, branchId }: Key): string {
  const place = branchId ? `branch ${branchId}` : boardId && `map ${boardId}`;
  return [kind, readOnly && 'read-only', toolsets?.join('+'), place].filter(Boolean).join(', ');
}

function columns(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, index) => (widths[index] = Math.max(widths[index] ?? 0, cell.length)));
  const pad = (cell: string, index: number): string => cell.padEnd(widths[index] ?? 0);
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
