import { Network, Plus } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { useViewer } from '~/app/viewer';
import { Button, Empty, Loaded, Page, Rows, ShowMore, useHotkey } from '~/ui';
import { MapListRow } from './map-list-row';
import { useMapTree } from './map-tree';
import { NewMapDialog } from './new-map-dialog';

export function MapListPage(): ReactNode {
  const { canEdit } = useViewer();
  const [params, setParams] = useSearchParams();
  const typed = params.get('q') ?? '';
  const search = typed.trim() || undefined;
  const { query, rows } = useMapTree({ search });
  const [isCreating, setIsCreating] = useState(false);
  const filter = useRef<HTMLInputElement>(null);
  useHotkey('n', () => setIsCreating(canEdit));
  useHotkey('f', () => filter.current?.focus());

  const creator = canEdit && (
    <Button tone="primary" icon={Plus} title="New map (N)" onClick={() => setIsCreating(true)}>
      New map
    </Button>
  );
  const nothing = search ? (
    <Empty title="No map matches">The filter looks at names and descriptions.</Empty>
  ) : (
    <Empty icon={Network} title="No maps yet">
      {canEdit
        ? 'A map is a place to think. Start one, or ask an assistant to.'
        : 'Maps that are shared with you show here.'}
    </Empty>
  );
  return (
    <Page title="Maps" actions={creator}>
      <div className="stack">
        <input
          ref={filter}
          type="search"
          aria-label="Filter maps"
          placeholder="Filter maps…"
          maxLength={200}
          defaultValue={typed}
          onChange={({ target: { value } }) => setParams(value ? { q: value } : {}, { replace: true })}
        />
        <Loaded query={query}>
          {() =>
            rows.length === 0 ? (
              nothing
            ) : (
              <Rows label="Maps">
                {rows.map((row) => (
                  <MapListRow key={row.map.id} {...row} />
                ))}
              </Rows>
            )
          }
        </Loaded>
        <ShowMore query={query} />
      </div>
      {isCreating && <NewMapDialog onClose={() => setIsCreating(false)} />}
    </Page>
  );
}
