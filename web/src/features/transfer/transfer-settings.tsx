import { Download } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { request } from '~/api';
import { useViewer } from '~/app/viewer';
import { useMaps } from '~/features/settings/shared/lists';
import { Summary } from '~/features/settings/shared/parts';
import { attempt, Button, Rows, Section } from '~/ui';
import { download } from './download';
import { ExportCardsDialog, ExportMapDialog } from './export-dialog';
import { ExportKnowledgeDocument } from './export.generated';
import { ImportSection } from './import-section';

export function TransferSettings(): ReactNode {
  const { canEdit, workspace } = useViewer();
  const maps = useMaps();
  const [open, setOpen] = useState<'map' | 'cards'>();
  const close = (): void => setOpen(undefined);
  const exportKnowledge = (): unknown =>
    attempt(download((cursor) => request(ExportKnowledgeDocument, { cursor }), `${workspace}-knowledge.zip`));
  return (
    <>
      {canEdit && <ImportSection />}
      <Section title="Export" about="For everything at once, with its history, whoever runs the server makes a backup.">
        <Rows>
          <ExportRow
            name="A map"
            about="As an outline, a canvas or a picture."
            onClick={maps.length > 0 ? () => setOpen('map') : undefined}
          />
          <ExportRow
            name="Cards"
            about="All of them, with their notes and blockers."
            onClick={() => setOpen('cards')}
          />
          <ExportRow
            name="Knowledge"
            about="A zipped folder of markdown, which imports again."
            onClick={exportKnowledge}
          />
        </Rows>
      </Section>
      {open === 'map' && <ExportMapDialog maps={maps} onClose={close} />}
      {open === 'cards' && <ExportCardsDialog onClose={close} />}
    </>
  );
}

function ExportRow({ name, about, onClick }: { name: string; about: string; onClick?: () => unknown }): ReactNode {
  return (
    <li>
      <Summary name={name}>{about}</Summary>
      <Button icon={Download} aria-label={`Export ${name.toLowerCase()}`} disabled={!onClick} onClick={onClick}>
        Export
      </Button>
    </li>
  );
}
