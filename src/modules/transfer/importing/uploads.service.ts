import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { MoreThan } from 'typeorm';
import { count, Refusal, type Context, type Db } from '../../../core/index.js';
import { Pruner } from '../../../platform/index.js';
import { Formats, MEGABYTE } from './formats.js';
import type { BeginUploadInput, Upload, UploadPartsInput } from './import.dto.js';
import {
  listUploadedFiles,
  lockUpload,
  pruneExpiredUploads,
  trimUploads,
  type UploadRow,
} from './importing.repository.js';
import { Source } from './source.js';
import { UploadEntity, UploadPartEntity } from './upload.entity.js';

/** The most that one person's waiting uploads may total. Beyond it, their oldest are deleted. */
const MOST_KEPT_BYTES = 1000 * MEGABYTE;

@Injectable()
export class UploadsService {
  constructor(
    private readonly formats: Formats,
    pruner: Pruner,
  ) {
    pruneExpiredUploads(pruner);
  }

  async begin({ db, actor }: Context, input: BeginUploadInput): Promise<Upload> {
    this.formats.requireAllowedSize(input);
    const { name, isFolder, size } = input;
    const id = randomUUID();
    const { workspace, userId } = actor;
    await db.table(UploadEntity).insert({ id, workspaceId: workspace.id, userId, name, isFolder, size });
    await trimUploads(db, userId, MOST_KEPT_BYTES);
    return { id, size, received: 0 };
  }

  async receive(context: Context, { id, parts }: UploadPartsInput): Promise<Upload> {
    const { isFolder, size } = await requireUpload(context, id, 'id');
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
      await context.db
        .table(UploadPartEntity)
        .upsert({ uploadId: id, path, start, bytes }, ['uploadId', 'path', 'start']);
    }
    const { received } = await requireUpload(context, id, 'id');
    if (received <= size) return { id, size, received };
    throw new Refusal(
      'too_large',
      `That is more than the ${count(size, 'byte')} that the upload began with. Begin another.`,
    );
  }

  async open(context: Context, id: string): Promise<Source> {
    const { db } = context;
    const { name, isFolder, size, received } = await requireUpload(context, id, 'upload');
    const files = await listUploadedFiles(db, id);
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
    await db.table(UploadEntity).delete({ id });
  }
}

async function requireUpload({ db, actor }: Context, id: string, argument: string): Promise<UploadRow> {
  const upload = await lockUpload(db, actor, id);
  if (upload) return upload;
  throw new Refusal(
    'not_found',
    `\`${argument}\` ${id} is not an upload of yours. One lasts two hours, or until it is imported.`,
  );
}

/** Holds one part in memory at a time. */
async function* partsOf(db: Db, uploadId: string, path: string): AsyncGenerator<Uint8Array> {
  const parts = db.table(UploadPartEntity);
  for (let after = -1; ;) {
    const part = await parts.findOne({ where: { uploadId, path, start: MoreThan(after) }, order: { start: 'ASC' } });
    if (!part) return;
    yield part.bytes;
    after = part.start;
  }
}
