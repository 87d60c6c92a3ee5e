import { Injectable } from '@nestjs/common';
import { count, Extends, quote } from '../../../core/index.js';
import { CardPorter, type IncomingCard } from '../../slices/index.js';
import { FormatProvider, MEGABYTE, type ImportFormat, type Landing, type ReadingJob } from '../importing/formats.js';
import { batchesIn, pack } from '../importing/packed.js';
import type { CardFile, FileCard, SkippedRow } from './file-card.js';
import { Fitting, oneLine } from './fitting.js';
import { isBeads, readBead } from './formats/beads.js';
import { headersIn, openCsv } from './formats/csv-cards.js';
import { isJira, isLinear, JIRA, LINEAR, PLAIN } from './formats/csv-dialects.js';
import { FILE_PREFIX, listNamed, listOfFile } from './formats/file-keys.js';
import { isGitHub, readIssue } from './formats/github.js';
import { isExportedJson, isListOfTitled, readCard } from './formats/own-json.js';
import { objectsOf, type JsonRow } from './reading/json-objects.js';
import { SameListCheck } from './same-list.js';
import { Survey } from './survey.js';

const MAX_BYTES = 200 * MEGABYTE;
const REMARKS_REMEMBERED = 1000;
const TABLES = ['.csv', '.tsv'];

interface CardFormat {
  id: string;
  name: string;
  extensions: string[];
  recognises?(head: string): boolean;
  open(job: ReadingJob): CardFile | Promise<CardFile>;
}

const FORMATS: CardFormat[] = [
  {
    id: 'jira',
    name: 'Jira CSV',
    extensions: TABLES,
    recognises: (head) => isJira(headersIn(head)),
    open: (job) => openCsv(job, JIRA),
  },
  {
    id: 'linear',
    name: 'Linear CSV',
    extensions: TABLES,
    recognises: (head) => isLinear(headersIn(head)),
    open: (job) => openCsv(job, LINEAR),
  },
  { id: 'csv', name: 'CSV', extensions: TABLES, open: (job) => openCsv(job, PLAIN) },
  {
    id: 'github',
    name: 'GitHub issues',
    extensions: ['.json', '.jsonl', '.ndjson'],
    recognises: (head) => jsonFormatOf(head) === 'github',
    open: (job) => openJson(job, 'GitHub', readIssue),
  },
  {
    id: 'beads',
    name: 'beads',
    extensions: ['.jsonl', '.ndjson', '.json'],
    recognises: (head) => jsonFormatOf(head) === 'beads',
    open: (job) => ({ ...openJson(job, 'beads', readBead), isLog: true }),
  },
  {
    id: 'cards',
    name: 'Cards as JSON',
    extensions: ['.json'],
    recognises: (head) => jsonFormatOf(head) === 'cards',
    open: (job) => openJson(job, quote(job.source.name), readCard),
  },
];

/** The files that become cards. */
@Injectable()
@Extends(FormatProvider)
export class CardFormats implements FormatProvider {
  readonly formats = FORMATS.map(({ open, ...format }): ImportFormat => ({
    ...format,
    into: 'cards',
    isFolder: false,
    maxBytes: MAX_BYTES,
    read: async (job) => this.read(job, await open(job), format.id),
  }));

  constructor(private readonly porter: CardPorter) {}

  private async read(job: ReadingJob, file: CardFile, format: string): Promise<Landing> {
    const fitted = await pack(this.fitted(job, await Survey.of(file, job), format));
    if (fitted.length === 0) job.tally.remark(undefined, 'It holds no cards.');
    const [{ source }, { overwrite }] = [file, job];
    return async ({ pass, tally, progress }) => {
      const cards = await this.porter.beginImport(pass, source, tally);
      const sameList = new SameListCheck(pass);
      let done = 0;
      for await (const batch of batchesIn(fitted)) {
        if (!overwrite) await sameList.compare(batch);
        await cards.write(batch);
        progress(count((done += batch.length), 'card'));
      }
      sameList.requireMostAlike();
      await cards.finish();
    };
  }

  private async *fitted(job: ReadingJob, survey: Survey, format: string): AsyncGenerator<IncomingCard> {
    const { step, tally } = job;
    const memberNamed = await step((context) => this.porter.memberFinder(context));
    let done = 0;
    const said = new Set<string>();
    const remarkOnce = (line: number, remark: string): void => {
      if (said.has(remark) || said.size >= REMARKS_REMEMBERED) return;
      said.add(remark);
      tally.remark(line, remark);
    };
    const around = { format, survey, tally, memberNamed, remarkOnce, list: await this.listOf(job, survey) };
    for await (const row of survey.reread()) {
      if ('why' in row) {
        tally.skip(row.noun, row.line, row.why);
        continue;
      }
      const card = new Fitting(row, around).fit();
      if (row.remark) remarkOnce(row.line, row.remark);
      if (row.assignee && !card.assigneeId)
        remarkOnce(row.line, `${quote(row.assignee)} is no member here, and is kept as text.`);
      if (++done % 5000 === 0) job.progress(`${count(done, 'card')} read`);
      yield card;
    }
  }

  private async listOf({ step, source, list }: ReadingJob, { sample }: Survey): Promise<string> {
    if (list !== undefined) return listNamed(list);
    const rows = sample.map(({ key, title }) => ({ key, title: oneLine(title) }));
    const titles = rows.map(({ title }) => title);
    const known =
      rows.length > 0 ? await step((context) => this.porter.importedUnder(context, FILE_PREFIX, titles)) : [];
    return listOfFile(source.name, rows, known);
  }
}

function jsonFormatOf(head: string): string | undefined {
  if (isExportedJson(head)) return 'cards';
  if (isBeads(head)) return 'beads';
  if (isGitHub(head)) return 'github';
  return isListOfTitled(head) ? 'cards' : undefined;
}

function openJson(job: ReadingJob, source: string, read: (row: JsonRow) => FileCard | SkippedRow): CardFile {
  return {
    source,
    async *rows() {
      for await (const row of objectsOf(job.source)) yield read(row);
    },
  };
}
