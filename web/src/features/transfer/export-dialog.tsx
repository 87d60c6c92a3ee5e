import type { ReactNode } from 'react';
import { request, type Schema } from '~/api';
import { Field, FormDialog } from '~/ui';
import { download } from './download';
import { ExportCardsDocument, ExportMapDocument } from './export.generated';

const MAP_FORMATS: Record<Schema.MapExportFormat, string> = {
  mmap: 'mmap.v1, which keeps the most',
  opml: 'OPML',
  canvas: 'JSON Canvas',
  markdown: 'Markdown outline',
  mermaid: 'Mermaid',
  svg: 'SVG',
  png: 'PNG',
};
const CARD_FORMATS: Record<Schema.CardExportFormat, string> = {
  csv: 'CSV, for a spreadsheet',
  json: 'JSON, which keeps the most',
  markdown: 'Markdown, for reading',
};

interface Closable {
  onClose(): void;
}

/** Of one map, or of one that is chosen among several. */
export function ExportMapDialog({ maps, onClose }: Closable & { maps: { id: string; name: string }[] }): ReactNode {
  const save = ({ id = maps[0]!.id, format }: Record<string, string>): Promise<void> =>
    download(() => request(ExportMapDocument, { id, format: format as Schema.MapExportFormat }));
  return (
    <FormDialog title="Export a map" action="Download" onSubmit={save} onClose={onClose}>
      {maps.length > 1 && (
        <Choice label="Map" name="id" options={Object.fromEntries(maps.map(({ id, name }) => [id, name]))} />
      )}
      <Choice label="Format" name="format" options={MAP_FORMATS} />
    </FormDialog>
  );
}

export function ExportCardsDialog({ onClose }: Closable): ReactNode {
  const save = ({ format }: Record<string, string>): Promise<void> =>
    download((cursor) => request(ExportCardsDocument, { cursor, format: format as Schema.CardExportFormat }));
  return (
    <FormDialog title="Export the cards" action="Download" onSubmit={save} onClose={onClose}>
      <Choice label="Format" name="format" options={CARD_FORMATS} />
    </FormDialog>
  );
}

function Choice({ label, name, options }: { label: string; name: string; options: Record<string, string> }): ReactNode {
  return (
    <Field label={label}>
      <select name={name}>
        {Object.entries(options).map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </Field>
  );
}
