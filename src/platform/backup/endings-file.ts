import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { ROLE } from '../../core/actor.js';
import { syncFolder } from '../disk.js';
import { jsonIn } from './archive.js';
import { OWNER_ONLY } from './whole-file.js';

const ENDING = z.object({
  id: z.guid(),
  at: z.iso.datetime(),
  kind: z.enum(['key', 'member', 'password', 'invitation', 'share', 'workspace share', 'webhook', 'pairing']),
  workspaceId: z.guid().nullable(),
  userId: z.guid().nullable(),
  /** The key, map, webhook or bot. */
  itemId: z.guid().nullable(),
  /** The role that is left, where one was only lowered. */
  role: z.enum(ROLE.values).nullable(),
  /** Who removed a member, or lowered their role. */
  endedBy: z.guid().nullable(),
});

/** Access that someone had, and lost. */
export type Ending = z.infer<typeof ENDING>;

/** An archive cannot know what ended after it, so the data folder keeps that outside the store, one ending a line. */
export class EndingsFile {
  readonly path: string;

  constructor(private readonly dataDirectory: string) {
    this.path = join(dataDirectory, 'ended-access.jsonl');
  }

  /** Oldest first. A line that a crash cut short is unreadable, and the next start writes it again. */
  async read(): Promise<{ endings: Ending[]; unreadable: number }> {
    const text = existsSync(this.path) ? new TextDecoder().decode(await readFile(this.path)) : '';
    const lines = text.split('\n').filter((line) => line.trim());
    const endings = lines.flatMap((line) => ENDING.safeParse(jsonIn(line)).data ?? []);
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
}
