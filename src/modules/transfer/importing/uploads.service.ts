import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { count, Refusal, type Context, type Db } from '../../../core/index.js';
import { Pruner } from '../../../platform/index.js';
import { Formats, MEGABYTE } from './formats.js';
import type { BeginUploadInput, Upload, UploadPartsInput } from './import.dto.js';
import { Source } from './source.js';

/** What one person's waiting uploads may come to. Past it, their oldest make way. */
const MOST_KEPT_BYTES = 1000 * MEGABYTE;

type UploadRow = Upload & BeginUploadInput;

@Injectable()
export class UploadsService {
  constructor(
    private readonly formats: Formats,
    pruner: Pruner,
  ) {
    pruner.deleteFrom('uploads', `created_at < now() - interval '2 hours'`);
  }

  async begin({ db, actor }: Context, input: BeginUploadInput): Promise<Upload> {
    this.formats.requireRoomFor(input);
    const { name, isFolder, size } = input;
    const id = randomUUID();
    await db.rows('INSERT INTO uploads VALUES ($1, $2, $3, $4, $5, $6)', [
      id,
      actor.workspace.id,
      actor.userId,
      name,
      isFolder,
      size,
    ]);
    await db.rows(
      `DELETE FROM uploads WHERE id IN (SELECT id FROM (
         SELECT id, sum(size) OVER (ORDER BY created_at DESC) AS kept FROM uploads WHERE user_id = $1) mine WHERE kept > $2)`,
      [actor.userId, MOST_KEPT_BYTES],
    );
    return { id, size, received: 0 };
  }

  async receive(context: Context, { id, parts }: UploadPartsInput): Promise<Upload> {
    const { isFolder, size } = await find(context, id, 'id');
    for (const [index, { path, start, base64 }] of parts.entries()) {
      const bytes = Buffer.from(base64, 'base64');
      if (bytes.toString('base64') !== base64)
        throw new Refusal('invalid', `\`parts[${index}].base64\` is not base64.`);
      if (isFolder !== (path !== '')) {
        throw new Refusal(
          'invalid',
          `\`parts[${index}].path\` is for the files of a folder, and needed for each of them.`,
        );
      }
      await context.db.rows(
        'INSERT INTO upload_parts VALUES ($1, $2, $3, $4) ON CONFLICT (upload_id, path, start) DO UPDATE SET bytes = $4',
        [id, path, start, bytes],
      );
    }
    const { received } = await find(context, id, 'id');
    if (received <= size) return { id, size, received };
    throw new Refusal(
      'too_large',
      `That is more than the ${count(size, 'byte')} that the upload began with. Begin another.`,
    );
  }

  async open(context: Context, id: string): Promise<Source> {
    const { db } = context;
    const { name, isFolder, size, received } = await find(context, id, 'upload');
    const files = await db.rows<{ path: string; isWhole: boolean }>(
      `SELECT path, bool_and(start = expected) AS is_whole FROM (
         SELECT path, start, sum(length(bytes)) OVER (PARTITION BY path ORDER BY start) - length(bytes) AS expected
         FROM upload_parts WHERE upload_id = $1) parts GROUP BY path ORDER BY path`,
      [id],
    );
    if (received < size || !files.every(({ isWhole }) => isWhole)) {
      throw new Refusal(
        'refused',
        `The upload has ${received} of its ${count(size, 'byte')}, or parts that do not meet. Send the rest.`,
      );
    }
    return new Source(name, size, isFolder ? files.map(({ path }) => path) : undefined, (path) =>
      partsOf(db, id, path),
    );
  }

  async discard({ db }: Context, id: string): Promise<void> {
    await db.rows('DELETE FROM uploads WHERE id = $1', [id]);
  }
}

async function find({ db, actor }: Context, id: string, argument: string): Promise<UploadRow> {
  const upload = await db.first<UploadRow>(
    `SELECT id, name, is_folder, size, (SELECT coalesce(sum(length(bytes)), 0) FROM upload_parts WHERE upload_id = id) AS received
     FROM uploads WHERE id = $1 AND workspace_id = $2 AND user_id = $3 FOR UPDATE`,
    [id, actor.workspace.id, actor.userId],
  );
  if (upload) return upload;
  throw new Refusal(
    'not_found',
    `\`${argument}\` ${id} is not an upload of yours. One lasts two hours, or until it is imported.`,
  );
}

/** One part in memory at a time. */
async function* partsOf(db: Db, id: string, path: string): AsyncGenerator<Uint8Array> {
  const sql = `SELECT start, bytes FROM upload_parts WHERE upload_id = $1 AND path = $2 AND start > $3 ORDER BY start LIMIT 1`;
  for (let after = -1; ;) {
    const part = await db.first<{ start: number; bytes: Buffer }>(sql, [id, path, after]);
    if (!part) return;
    yield part.bytes;
    after = part.start;
  }
}
