import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { ROLE } from '../../core/actor.js';
import { syncFolder } from '../disk.js';
import { jsonIn } from './archive.js';
import { OWNER_ONLY, writeWhole } from './whole-file.js';

const ENDING = z.object({
  id: z.guid(),
  at: z.iso.datetime(),
  kind: z.enum(['key', 'member', 'password', 'invitation', 'share', 'workspace share', 'webhook', 'pairing', 'token']),
  workspaceId: z.guid().nullable(),
  userId: z.guid().nullable(),
  /** The key, map, webhook or bot. For a spent OAuth token, it is the connection's key. */
  itemId: z.guid().nullable(),
  /** The role that is left, where one was only lowered. */
  role: z.enum(ROLE.values).nullable(),
  /** Who removed a member, or lowered their role. */
  endedBy: z.guid().nullable(),
});

/** Access that someone had, and lost. */
export type Ending = z.infer<typeof ENDING>;

type Noted = Pick<Ending, 'id' | 'at' | 'itemId'> & { kind: string };

/** Returns the endings that a store has yet to apply, each once. */
export function endingsBeyond(stored: readonly Noted[], endings: readonly Ending[]): Ending[] {
  const isReplaced = replacedAmong([...stored, ...endings]);
  const lacking = new Map(endings.filter((ending) => !isReplaced(ending)).map((ending) => [ending.id, ending]));
  for (const { id } of stored) lacking.delete(id);
  return [...lacking.values()];
}

export function withoutReplaced(endings: readonly Ending[]): Ending[] {
  return endingsBeyond([], endings);
}

/** An OAuth connection spends a token every hour, so only its latest such ending counts. */
function replacedAmong(endings: readonly Noted[]): (ending: Noted) => boolean {
  const latest = new Map<string | null, string>();
  for (const { kind, itemId, at } of endings)
    if (kind === 'token' && at > (latest.get(itemId) ?? '')) latest.set(itemId, at);
  return ({ kind, itemId, at }) => kind === 'token' && at < latest.get(itemId)!;
}

/** An archive cannot know what ended after it, so the data folder keeps that outside the store, one ending a line. */
export class EndingsFile {
  readonly path: string;

  constructor(private readonly dataDirectory: string) {
    this.path = join(dataDirectory, 'ended-access.jsonl');
  }

  /** Oldest first. A line that a crash cut short is unreadable, and the next start writes it again. */
  async read(): Promise<{ endings: Ending[]; unreadable: number }> {
    const lines = await this.lines();
    const endings = lines.flatMap(({ ending }) => ending ?? []);
    // Instances that share the folder each write every ending.
    const distinct = [...new Map(endings.map((ending) => [ending.id, ending])).values()];
    return { endings: distinct, unreadable: lines.length - endings.length };
  }

  async append(endings: readonly Ending[]): Promise<void> {
    await mkdir(this.dataDirectory, { recursive: true, mode: 0o700 });
    // The line break comes first, so that nothing is joined to a line that was cut short.
    const text = endings.map((ending) => `\n${JSON.stringify(ending)}`).join('');
    await appendFile(this.path, text, { mode: OWNER_ONLY, flush: true });
    await syncFolder(this.dataDirectory);
  }

  /** A line that another instance appends meanwhile is lost, but this one then copies it from the store. */
  async dropReplaced(): Promise<void> {
    const lines = await this.lines();
    const isReplaced = replacedAmong(lines.flatMap(({ ending }) => ending ?? []));
    const kept = lines.filter(({ ending }) => !ending || !isReplaced(ending));
    if (kept.length === lines.length) return;
    await writeWhole(this.path, (file) => file.writeFile(kept.map(({ text }) => text).join('\n')));
  }

  private async lines(): Promise<{ text: string; ending?: Ending }[]> {
    const all = existsSync(this.path) ? new TextDecoder().decode(await readFile(this.path)) : '';
    const texts = all.split('\n').filter((text) => text.trim());
    return texts.map((text) => ({ text, ending: ENDING.safeParse(jsonIn(text)).data }));
  }
}
