import { Injectable } from '@nestjs/common';
import { count, quote } from '../../../core/index.js';
import { CardPorter, type IncomingCard } from '../../slices/index.js';
import type { Landing, ReadingJob } from '../importing/formats.js';
import { batchesIn, pack } from '../importing/packed.js';
import type { CardFile } from './file-card.js';
import { Fitting } from './fitting.js';
import { listOfName } from './formats/file-keys.js';
import { Listing } from './listing.js';
import { SameListCheck } from './same-list.js';
import { StatusCount } from './status-count.js';
import { Survey } from './survey.js';

const REMARKS_REMEMBERED = 1000;

/** The way that the cards of every format take: survey, status, fitting, and then the landing. */
@Injectable()
export class CardReader {
  constructor(private readonly porter: CardPorter) {}

  async read(job: ReadingJob, file: CardFile, format: string): Promise<Landing> {
    if (job.mapping.needs) return async () => {};
    await job.mapping.recall([file.isPlain ? `${format}:${job.list ?? listOfName(job.source.name)}` : format]);
    const fitted = await pack(this.fitted(job, await Survey.of(file, job), format));
    if (fitted.length === 0) job.tally.remark(undefined, 'It holds no cards.');
    const [{ source }, { overwrite }] = [file, job];
    return ({ pass, tally, progress }) =>
      this.porter.import(pass, { source, log: tally, size: fitted }, async (cards) => {
        const sameList = new SameListCheck(pass, tally);
        let done = 0;
        for await (const batch of batchesIn(fitted)) {
          if (!overwrite) await sameList.compare(batch);
          await cards.write(batch);
          progress(count((done += batch.length), 'card'));
        }
        sameList.requireMostAlike();
      });
  }

  private async *fitted(job: ReadingJob, survey: Survey, format: string): AsyncGenerator<IncomingCard> {
    const { step, tally } = job;
    const memberNamed = await step((context) => this.porter.memberFinder(context));
    const statuses = new StatusCount(job.mapping);
    let done = 0;
    const said = new Set<string>();
    const remarkOnce = (line: number, remark: string): void => {
      if (said.has(remark) || said.size >= REMARKS_REMEMBERED) return;
      said.add(remark);
      tally.remark(line, remark);
    };
    const keyFor = await new Listing(this.porter, job, survey).keyFinder();
    const around = { format, survey, tally, memberNamed, remarkOnce, keyFor };
    for await (const row of survey.reread()) {
      if ('why' in row) {
        tally.skip(row.noun, row.line, row.why);
        continue;
      }
      const card = new Fitting({ ...row, status: statuses.decide(row) }, around).fit();
      if (row.remark) remarkOnce(row.line, row.remark);
      if (row.assignee && !card.assigneeId)
        remarkOnce(row.line, `${quote(row.assignee)} is no member here, and is kept as text.`);
      if (++done % 5000 === 0) job.progress(`${count(done, 'card')} read`);
      yield card;
    }
    statuses.report(tally);
  }
}
