import { CsvError, parse } from 'csv-parse';
import { parse as parseText } from 'csv-parse/sync';
import { MEGABYTE } from '../../importing/formats.js';
import { fault, type Source } from '../../importing/source.js';

const DELIMITERS = [',', ';', '\t', '|'];
const LINES_ABOVE_HEADER = 30;
const MAX_ROW_BYTES = 20 * MEGABYTE;
/** Twice what a spreadsheet can pad a file with. */
const MAX_EMPTY_ROWS = 2 ** 21;
const UNCLOSED =
  'A quoted cell that begins in this row is not closed where it should be. Close it, and double each quote within it.';

export interface Header {
  names: string[];
  delimiter: string;
  line: number;
  /** The text before it, such as a title. */
  above: string;
}

export interface CsvRow {
  line: number;
  cells: string[];
}

/** The first of the early lines, with its delimiter, that `rate` likes best. A rating of 0 is no header. */
export function findHeader(head: string, rate: (names: string[]) => number): Header | undefined {
  const text = head.replaceAll(/\r\n?/g, '\n');
  let best: { header?: Header; rating: number } = { rating: 0 };
  for (let [start, line, tried] = [0, 1, 0]; start < text.length && tried < LINES_ABOVE_HEADER; line++) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    if (text.slice(start, end).trim() !== '') {
      tried++;
      for (const delimiter of DELIMITERS) {
        const names = firstRow(text.slice(start, end), delimiter) ?? firstRow(text.slice(start), delimiter) ?? [];
        const rating = rate(names);
        if (rating > best.rating) best = { rating, header: { names, delimiter, line, above: text.slice(0, start) } };
      }
    }
    start = end;
  }
  return best.header;
}

/** The rows below the header, without the empty ones. */
export async function* rowsBelow(source: Source, header: Header): AsyncGenerator<CsvRow> {
  let [last, empty] = [header.line, 0];
  // A quote within a bare cell, as in 5" disk, is fine. Allowing it from the start would also hide a quote left open.
  for (const isLenient of [false, true]) {
    try {
      for await (const row of parseRows(source, header, isLenient)) {
        if (row.line <= last) continue;
        last = row.line;
        if (row.cells.some((cell) => cell.trim() !== '')) yield row;
        else if (++empty > MAX_EMPTY_ROWS) throw fault(row.line, 'It has millions of empty rows. Take them out.');
      }
      return;
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      if (error.code === 'INVALID_OPENING_QUOTE' && !isLenient) continue;
      const isHuge = error.code === 'CSV_MAX_RECORD_SIZE';
      throw fault(
        Number(error.rowLine),
        isHuge ? `This row is over ${MAX_ROW_BYTES / MEGABYTE} MB. Is a quote left open?` : UNCLOSED,
      );
    }
  }
}

/** Fed by hand: a piped stream would drop the rows that it had parsed ahead of an error. */
async function* parseRows(source: Source, header: Header, isLenient: boolean): AsyncGenerator<CsvRow> {
  const rows: CsvRow[] = [];
  let line = header.line;
  const parser = parse({
    delimiter: header.delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: isLenient,
    trim: true,
    max_record_size: MAX_ROW_BYTES,
    on_record: (cells, { lines }) => {
      rows.push({ line, cells });
      line = header.line + lines;
      return null;
    },
  });
  parser.on('error', () => {});
  const feed = (text?: string): Promise<void> =>
    new Promise((resolve, reject) => {
      const finish = (error?: Error | null): void =>
        error ? reject(Object.assign(error, { rowLine: line })) : resolve();
      if (text === undefined) parser.end(finish);
      else parser.write(text, finish);
    });
  for await (const text of linesFrom(source, header.above.length)) {
    await feed(text);
    yield* rows.splice(0);
  }
  await feed();
  yield* rows;
}

/** The text from an offset on, with every line ending as a line feed. */
async function* linesFrom(source: Source, offset: number): AsyncGenerator<string> {
  let [toSkip, endedInReturn] = [offset, false];
  for await (const piece of source.pieces()) {
    if (piece === '') continue;
    const text = piece.slice(endedInReturn && piece.startsWith('\n') ? 1 : 0).replaceAll(/\r\n?/g, '\n');
    endedInReturn = piece.endsWith('\r');
    if (text.length > toSkip) yield text.slice(toSkip);
    toSkip = Math.max(0, toSkip - text.length);
  }
}

function firstRow(text: string, delimiter: string): string[] | undefined {
  try {
    return parseText(text, { delimiter, to: 1, trim: true, relax_quotes: true })[0];
  } catch {
    return undefined;
  }
}
