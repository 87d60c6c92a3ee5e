import { Injectable } from '@nestjs/common';
import { count, Extends, quote } from '../../../core/index.js';
import { CardPorter, TEXT_FIELDS, type IncomingCard } from '../../slices/index.js';
import { FormatProvider, MEGABYTE, type ImportFormat, type ImportJob } from '../importing/formats.js';
import type { CardFile, FileCard, SkippedRow } from './file-card.js';
import { Fitting, oneLine } from './fitting.js';
import { isBeads, readBead } from './formats/beads.js';
import { headersIn, openCsv } from './formats/csv-cards.js';
import { isJira, isLinear, JIRA, LINEAR, PLAIN } from './formats/csv-dialects.js';
import { FILE_PREFIX, listOfFile } from './formats/file-keys.js';
import { isGitHub, readIssue } from './formats/github.js';
import { isExportedJson, isListOfTitled, readCard } from './formats/own-json.js';
import { objectsOf, type JsonRow } from './reading/json-objects.js';
import { Survey } from './survey.js';

const MAX_BYTES = 200 * MEGABYTE;
const BATCH = { cards: 500, characters: 2_000_000 };
const REMARKS_REMEMBERED = 1000;
const TABLES = ['.csv', '.tsv'];

interface CardFormat {
  id: string;
  name: string;
  extensions: string[];
  recognises?(head: string): boolean;
  open(job: ImportJob): CardFile | Promise<CardFile>;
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
    load: async (job) => this.load(job, await open(job), format.id),
  }));

  constructor(private readonly porter: CardPorter) {}

  private async load(job: ImportJob, file: CardFile, format: string): Promise<void> {
    const survey = await Survey.of(file, job);
    const cards = await this.porter.beginImport(job.context, file.source, job.tally);
    let done = 0;
    for await (const batch of batched(this.fitted(job, survey, format))) {
      await cards.write(batch);
      job.progress(count((done += batch.length), 'card'));
    }
    await cards.finish();
    if (done === 0) job.tally.remark(undefined, 'It holds no cards.');
  }

  private async *fitted(job: ImportJob, survey: Survey, format: string): AsyncGenerator<IncomingCard> {
    const { context, tally } = job;
    const memberNamed = await this.porter.memberFinder(context);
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
      yield card;
    }
  }

  private async listOf({ context, source }: ImportJob, { sample }: Survey): Promise<string> {
    const rows = sample.map(({ key, title }) => ({ key, title: oneLine(title) }));
    const titles = rows.map(({ title }) => title);
    const known = rows.length > 0 ? await this.porter.importedUnder(context, FILE_PREFIX, titles) : [];
    return listOfFile(source.name, rows, known);
  }
}

function jsonFormatOf(head: string): string | undefined {
  if (isExportedJson(head)) return 'cards';
  if (isBeads(head)) return 'beads';
  if (isGitHub(head)) return 'github';
  return isListOfTitled(head) ? 'cards' : undefined;
}

function openJson(job: ImportJob, source: string, read: (row: JsonRow) => FileCard | SkippedRow): CardFile {
  return {
    source,
    async *rows() {
      for await (const row of objectsOf(job.source)) yield read(row);
    },
  };
}

async function* batched(cards: AsyncIterable<IncomingCard>): AsyncGenerator<IncomingCard[]> {
  let [batch, characters] = [[] as IncomingCard[], 0];
  for await (const card of cards) {
    batch.push(card);
    const texts = [...TEXT_FIELDS.map((name) => card[name]), ...card.notes.map(({ body }) => body)];
    for (const text of texts) characters += text?.length ?? 0;
    if (batch.length < BATCH.cards && characters < BATCH.characters) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
