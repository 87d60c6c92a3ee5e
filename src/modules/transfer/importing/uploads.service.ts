import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { count, Refusal, type Context, type Pass } from '../../../core/index.js';
import { Pruner } from '../../../platform/index.js';
import { Formats, MEGABYTE } from './formats.js';
import type { BeginUploadInput, Upload, UploadPartsInput } from './import.dto.js';
import {
  listParts,
  lockUpload,
  pruneExpiredUploads,
  readParts,
  trimUploads,
  type ListedPart,
  type UploadRow,
} from './importing.repository.js';
import { Source } from './source.js';
import { UploadEntity, UploadPartEntity } from './upload.entity.js';

/** The most that one person's waiting uploads may total. Beyond it, their oldest are deleted. */
const MOST_KEPT_BYTES = 1000 * MEGABYTE;
/** As much as one statement reads of an upload, unless a single part is larger. */
const PAGE = { parts: 500, bytes: 2 * MEGABYTE };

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

  /** The source reads its bytes in short steps, and refuses to go on if they have changed since. */
  async open(step: Pass['step'], id: string): Promise<Source> {
    const [{ name, isFolder, size, received }, parts] = await step(
      async (context) => [await requireUpload(context, id, 'upload'), await listParts(context.db, id)] as const,
    );
    if (received < size || !parts.every(followsOn)) {
      throw new Refusal(
        'refused',
        `The upload has ${received} of its ${count(size, 'byte')}, or parts that do not meet. Send the rest.`,
      );
    }
    return new Source({ name, size, isFolder, partPaths: parts.map(({ path }) => path) }, async (first) => {
      const page = pageFrom(parts, first);
      const bytes = await step(({ db }) => readParts(db, id, page));
      if (bytes.length === page.length) return bytes;
      throw new Refusal(
        'conflict',
        'The upload was changed, imported or removed while it was being read. Send it again.',
      );
    });
  }

  /** Refuses an upload that another call has imported meanwhile, so that one upload makes one import. */
  async consume(context: Context, id: string): Promise<void> {
    await requireUpload(context, id, 'upload');
    await context.db.table(UploadEntity).delete({ id });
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

function followsOn({ path, start }: ListedPart, index: number, parts: ListedPart[]): boolean {
  const before = parts[index - 1];
  return start === (before?.path === path ? before.start + before.length : 0);
}

function pageFrom(parts: ListedPart[], first: number): ListedPart[] {
  let bytes = 0;
  return parts.slice(first, first + PAGE.parts).filter(({ length }, n) => (bytes += length) <= PAGE.bytes || n === 0);
}
