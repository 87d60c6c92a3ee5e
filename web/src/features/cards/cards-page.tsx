import { FolderCog, Plus } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { useViewer } from '~/app/viewer';
import { Button, Loaded, Page, useHotkey } from '~/ui';
import { AreasDialog } from './areas/areas-dialog';
import { Board } from './board/board';
import { Capture } from './capture';
import styles from './cards.module.css';
import { useAreas } from './choices';
import { FilterBar } from './filter-bar';
import { useFilters } from './filters';

export function CardsPage(): ReactNode {
  const { canEdit } = useViewer();
  const { view } = useFilters();
  const areas = useAreas();
  const [isCapturing, setIsCapturing] = useState(false);
  const [isArranging, setIsArranging] = useState(false);
  const input = useRef<HTMLInputElement>(null);

  function capture(): void {
    // Drawn at once, so that the very next key lands in the field.
    flushSync(() => setIsCapturing(true));
    input.current?.focus();
  }
  useHotkey('c', capture);

  const actions = (
    <>
      <Button tone="quiet" icon={FolderCog} onClick={() => setIsArranging(true)}>
        Areas
      </Button>
      <Button tone="primary" icon={Plus} title="New card (C)" aria-keyshortcuts="c" onClick={capture}>
        New card
      </Button>
    </>
  );
  return (
    <Page title="Cards" width="full" actions={canEdit && actions}>
      <div className={styles.page}>
        <FilterBar areas={areas.data ?? []} />
        {canEdit && (
          <Capture input={input} isOpen={isCapturing || view === 'inbox'} onClose={() => setIsCapturing(false)} />
        )}
        <Loaded query={areas}>
          {(all) => <Board key={view} areas={all} onNewArea={() => setIsArranging(true)} />}
        </Loaded>
      </div>
      {isArranging && <AreasDialog areas={areas.data ?? []} onClose={() => setIsArranging(false)} />}
    </Page>
  );
}
