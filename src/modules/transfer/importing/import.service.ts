import { Injectable } from '@nestjs/common';
import { reasonToRefuse, Refusal, type Context, type Steps } from '../../../core/index.js';
import { Formats } from './formats.js';
import type { ImportInput, ImportReport } from './import.dto.js';
import { recordedChangeId } from './importing.repository.js';
import { Source } from './source.js';
import { Tally } from './tally.js';
import { UploadsService } from './uploads.service.js';

@Injectable()
export class ImportService {
  constructor(
    private readonly formats: Formats,
    private readonly uploads: UploadsService,
  ) {}

  /** A dry run does all the work and is then rolled back, so that its report is the one that the import will give. */
  async run(steps: Steps<ImportReport>, input: ImportInput): Promise<ImportReport> {
    let dryRunReport: ImportReport | undefined;
    const report = await steps.tryToFinish(async (context) => {
      const source = await this.sourceOf(context, input);
      const loaded = await this.load(context, source, input, steps).catch((error) =>
        rethrowWithFileName(source, error),
      );
      if (input.dryRun) return void (dryRunReport = { ...loaded, boardId: null, change: null });
      if (input.upload) await this.uploads.discard(context, input.upload);
      return loaded;
    });
    return report ?? dryRunReport ?? interrupted();
  }

  private async sourceOf(context: Context, { upload, name, content }: ImportInput): Promise<Source> {
    if (upload !== undefined && content === undefined) return this.uploads.open(context, upload);
    if (upload === undefined && name !== undefined && content !== undefined) {
      const bytes = Buffer.from(content);
      return new Source(name, bytes.length, undefined, () => [bytes]);
    }
    throw new Refusal('invalid', 'Send exactly one of `upload`, or `name` with `content`.');
  }

  private async load(
    context: Context,
    source: Source,
    input: ImportInput,
    steps: Steps<ImportReport>,
  ): Promise<ImportReport> {
    const { id, name, into, load } = await this.formats.of(source, input.format);
    const reason = reasonToRefuse(context.actor, { role: 'editor', reach: 'workspace', toolset: into }, true);
    if (reason) throw new Refusal('forbidden', reason);
    const tally = new Tally();
    const progress = (done: string): void => (steps.signal.aborted ? interrupted() : steps.report(done));
    await load({ context, source, tally, progress, dateOrder: input.dateOrder });
    const { dryRun } = input;
    return {
      name: source.name,
      format: id,
      formatName: name,
      into,
      dryRun,
      ...tally.summary,
      change: await recordedChangeId(context.db),
    };
  }
}

function interrupted(): never {
  throw new Refusal('unavailable', 'The import was interrupted, and nothing of it was kept. Send it again.');
}

function rethrowWithFileName({ name }: Source, error: unknown): never {
  if (!(error instanceof Refusal)) throw error;
  const { where } = error.details ?? {};
  throw new Refusal(error.code, `${name}${where ? `, ${String(where)}` : ''}: ${error.message}`, error.details);
}
