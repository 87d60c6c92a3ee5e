// An archive is gzipped lines of JSON: a header, each table's name followed by its rows, and a trailer.
// A row is an array of PostgreSQL's own text for each value, so no number or time passes through JavaScript's types.
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { z } from 'zod';
import { Refusal } from '../../core/refusal.js';

export const FORMAT = 'throughline-backup';
/** Of the layout of the lines. The schema's version is the list of migrations. */
export const FORMAT_VERSION = 1;
export const EXTENSION = '.jsonl.gz';

const BATCH_LENGTH = 2 ** 20;

const SIGNATURE = z.object({ format: z.literal(FORMAT), version: z.number() });
const HEADER = SIGNATURE.extend({
  release: z.string(),
  takenAt: z.string(),
  migrations: z.array(z.string()).min(1),
  sequences: z.record(z.string(), z.string()),
  leftOut: z.array(z.string()),
});
const SECTION = z.object({ table: z.string(), columns: z.array(z.string()) });
const TRAILER = z.object({ rows: z.number() });

export type Header = z.infer<typeof HEADER>;
export type Section = z.infer<typeof SECTION>;
export type Trailer = z.infer<typeof TRAILER>;
export type Summary = Header & Trailer;

/** Some of a table's rows, as their lines. Every table yields one at least, if only an empty one. */
export interface Batch extends Section {
  lines: string[];
}

export class Archive {
  /** `name` is what refusals call it. */
  constructor(
    private readonly path: string,
    private readonly name = path,
  ) {}

  /** Reads it to the end, where gzip's checksum and the trailer show whether it is whole. */
  async verify(): Promise<Summary> {
    const batches = this.batches();
    for (;;) {
      const { done, value } = await batches.next();
      if (done) return value;
    }
  }

  async *batches(): AsyncGenerator<Batch, Summary> {
    let header: Header | undefined;
    let trailer: Trailer | undefined;
    let batch: Batch | undefined;
    let length = 0;
    let rows = 0;
    for await (const lines of this.lines()) {
      for (const line of lines) {
        if (!header) header = this.headerIn(line);
        else if (trailer) throw this.damaged('it goes on after its end');
        else if (batch && line.startsWith('[')) {
          batch.lines.push(line);
          rows++;
          if ((length += line.length) < BATCH_LENGTH) continue;
          yield batch;
          [batch, length] = [{ ...batch, lines: [] }, 0];
        } else {
          if (batch) yield batch;
          const marker = this.parse(SECTION.or(TRAILER), line);
          if ('table' in marker) [batch, length] = [{ ...marker, lines: [] }, 0];
          else trailer = marker;
        }
      }
    }
    if (!header || !trailer) throw this.truncated();
    if (trailer.rows !== rows) throw this.damaged(`it has ${rows} rows of ${trailer.rows}`);
    return { ...header, rows };
  }

  damaged(sign: string): Refusal {
    return new Refusal('invalid', `${this.name} is damaged: ${sign}. Use another copy, or another backup.`);
  }

  newer(sign: string): Refusal {
    return new Refusal('refused', `${this.name} was written by a newer Throughline (${sign}). Upgrade to read it.`);
  }

  private truncated(): Refusal {
    return new Refusal('invalid', `${this.name} is cut short. Copy it again, or use another backup.`);
  }

  private foreign(): Refusal {
    return new Refusal('invalid', `${this.name} is not a Throughline backup. Name one as it was written, gzipped.`);
  }

  private headerIn(line: string): Header {
    const signature = SIGNATURE.safeParse(jsonIn(line)).data;
    if (!signature) throw this.foreign();
    if (signature.version > FORMAT_VERSION) throw this.newer(`format ${signature.version}`);
    return this.parse(HEADER, line);
  }

  private parse<T>(shape: z.ZodType<T>, line: string): T {
    const { data } = shape.safeParse(jsonIn(line));
    if (!data) throw this.damaged('a line is unreadable');
    return data;
  }

  /** Not by readline, which in later Nodes also breaks at U+2028, a character that JSON strings may hold. */
  private async *lines(): AsyncGenerator<string[]> {
    // A failure of either stream reaches the loop below.
    const text = pipeline(createReadStream(this.path), createGunzip(), () => {}).setEncoding('utf8');
    let unfinished = '';
    try {
      for await (const chunk of text) {
        const lines: string[] = chunk.split('\n');
        lines[0] = unfinished + lines[0];
        unfinished = lines.pop()!;
        yield lines;
      }
    } catch (error) {
      throw this.unreadable(error as NodeJS.ErrnoException);
    }
    if (unfinished) yield [unfinished];
  }

  private unreadable({ code, message }: NodeJS.ErrnoException): Refusal {
    if (code === 'Z_BUF_ERROR') return this.truncated();
    if (message === 'incorrect header check') return this.foreign();
    if (code?.startsWith('Z_')) return this.damaged(message);
    return new Refusal('invalid', `Cannot read ${this.name}: ${message}.`);
  }
}

export function jsonIn(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
