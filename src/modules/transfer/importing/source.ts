import { extname } from 'node:path';
import { Refusal } from '../../../core/index.js';

/** Returns the refusal for a mistake in a file's contents. `ImportService` puts the file's name before it. */
export function fault(where: Where | undefined, sentence: string): Refusal {
  return new Refusal('invalid', sentence, { where: where && describeWhere(where) });
}

/** A line of the file; in a folder, a path and perhaps a line. */
export type Where = number | { path: string; line?: number };

export function describeWhere(where: Where): string {
  if (typeof where === 'number') return `line ${where}`;
  return where.line ? `${where.path}, line ${where.line}` : where.path;
}

/** A file or folder that is being imported. A file's one path is ''. */
export class Source {
  constructor(
    readonly name: string,
    readonly size: number,
    /** The files of a folder, in order; undefined for a single file. */
    readonly paths: readonly string[] | undefined,
    private readonly bytesOf: (path: string) => AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  ) {}

  /** Returns the extension in lower case, with its dot. */
  get extension(): string {
    return extname(this.name).toLowerCase();
  }

  /** Yields the text in pieces of any length, without a byte-order mark. Each call reads it from the start. */
  async *pieces(path = ''): AsyncGenerator<string> {
    const decoder = new TextDecoder('utf-8', { fatal: true });
    const decode = (bytes?: Uint8Array): string => {
      try {
        const text = decoder.decode(bytes, { stream: bytes !== undefined });
        if (!text.includes('\0')) return text;
      } catch {
        // Invalid UTF-8 is refused below, as are zero bytes, which indicate UTF-16 or a binary file.
      }
      throw fault(
        path ? { path } : undefined,
        'It is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, "CSV UTF-8").',
      );
    };
    for await (const bytes of this.bytesOf(path)) yield decode(bytes);
    yield decode();
  }

  async text(path = ''): Promise<string> {
    let text = '';
    for await (const piece of this.pieces(path)) text += piece;
    return text;
  }

  /** Returns up to `length` characters from the start of a file, and nothing for a folder. */
  async head(length = 65_536): Promise<string> {
    let text = '';
    if (!this.paths) for await (const piece of this.pieces()) if ((text += piece).length >= length) break;
    return text.slice(0, length);
  }
}
