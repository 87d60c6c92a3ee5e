import { choice, MAX_PAGE_SIZE, operation, Optional, PageInput, type ValueOf } from '../../../../core/index.js';
import { CardPorter, READ_CARDS } from '../../../slices/index.js';
import { Export } from '../../export.dto.js';
import { asCsv, asJson, asMarkdown } from './card-writers.js';

const FORMAT = choice('CardExportFormat', ['csv', 'json', 'markdown']);

const FILES = {
  csv: { path: 'cards.csv', mediaType: 'text/csv', write: asCsv },
  json: { path: 'cards.json', mediaType: 'application/json', write: asJson },
  markdown: { path: 'cards.md', mediaType: 'text/markdown', write: asMarkdown },
};

class ExportCardsInput extends PageInput {
  @Optional(FORMAT, 'CSV and JSON can be imported again') format: ValueOf<typeof FORMAT> = 'csv';
}

export const exportCards = operation({
  name: 'exportCards',
  summary: `Export all cards, with their notes, decisions and blockers; by default ${MAX_PAGE_SIZE} to a page`,
  route: 'GET /exports/cards',
  permission: READ_CARDS,
  input: ExportCardsInput,
  output: Export,
  service: CardPorter,
  async run(porter, context, { format, cursor, limit = MAX_PAGE_SIZE }): Promise<Export> {
    const page = await porter.exportPage(context, { cursor, limit });
    const { write, ...file } = FILES[format];
    const content = write(page.cards, { isFirst: cursor === undefined, isLast: page.cursor === undefined });
    return { files: [{ ...file, encoding: 'utf8', content }], cursor: page.cursor };
  },
});
