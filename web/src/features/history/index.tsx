import { History, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { to, useLivePages } from '~/api';
import { useViewer } from '~/app/viewer';
import { Button, Empty, LinkButton, Loaded, Page, ShowMore } from '~/ui';
import { ChangeList } from './change-list';
import { ChangesDocument, type ChangeRowFragment } from './history.generated';
import { UndoDialog } from './undo-dialog';

type Filter = Partial<Record<'item' | 'run' | 'key' | 'since', string>>;

export default function HistoryPage(): ReactNode {
  const { canEdit } = useViewer();
  const { item, run, key, since }: Filter = Object.fromEntries(useSearchParams()[0]);
  const filter = { item, run, key, since };
  const query = useLivePages(ChangesDocument, filter, ({ changes }) => changes.cursor);
  const changes = query.data?.pages.flatMap((page) => page.changes.changes) ?? [];
  const [isUndoing, setIsUndoing] = useState(false);
  const isFiltered = Boolean(item ?? run ?? key ?? since);
  const canUndoAll = canEdit && !item && Boolean(run ?? (key && since)) && changes.some(({ undone }) => !undone);

  return (
    <Page
      title={isFiltered ? describe(filter, changes) : 'History'}
      trail={isFiltered ? [{ name: 'History', path: to('history') }] : []}
      actions={
        canUndoAll && (
          <Button icon={Undo2} onClick={() => setIsUndoing(true)}>
            Undo all of this
          </Button>
        )
      }
    >
      <Loaded query={query}>
        {() =>
          changes.length > 0 ? (
            <div className="stack">
              <ChangeList changes={changes} />
              <ShowMore query={query} />
            </div>
          ) : (
            <Empty
              icon={History}
              title="No changes"
              action={isFiltered && <LinkButton to={to('history')}>All history</LinkButton>}
            >
              Every edit to a map, a card or knowledge shows here, and can be undone.
            </Empty>
          )
        }
      </Loaded>
      {isUndoing && <UndoDialog target={run ? { run } : { key, since }} onClose={() => setIsUndoing(false)} />}
    </Page>
  );
}

function describe({ item, run, key, since }: Filter, changes: ChangeRowFragment[]): string {
  if (item) return changes.flatMap(({ titles }) => titles).find((title) => title.item === item)?.title ?? 'One item';
  if (run) return changes[0]?.turn ? 'One delegated turn' : 'One run';
  const who = key ? (changes[0]?.actor.keyName ?? 'One key') : 'Changes';
  return since
    ? `${who} since ${new Date(since).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}`
    : who;
}
