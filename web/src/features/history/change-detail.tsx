import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { to, useLive } from '~/api';
import { pathOfItem } from '~/features/items';
import { Loaded } from '~/ui';
import { ChangeEditsDocument, type ChangeRowFragment } from './history.generated';
import styles from './history.module.css';

type Fields = Record<string, unknown> | null;

/** Ids, order and times, which say nothing to a person. */
const BOOKKEEPING =
  /(^id$|^key$|Id$|At$|^rank$|^seq$|^version$|^number$|^slot$|^details$|^base|Ref$|Kind$|^source$|^target$)/;

export function ChangeDetail({ change }: { change: ChangeRowFragment }): ReactNode {
  const query = useLive(ChangeEditsDocument, { id: change.id }, { topics: [] });
  return (
    <Loaded query={query}>
      {({ change: { edits, cursor } }) => (
        <>
          {[...Map.groupBy(edits, ({ item }) => item)].map(([item, group]) => (
            <div key={item}>
              <ItemHeading item={item} titles={change.titles} />
              {group.map(({ before, after }, index) => (
                <FieldChanges key={index} before={before as Fields} after={after as Fields} />
              ))}
            </div>
          ))}
          {cursor && <p className="soft">These are the first edits, of {change.itemCount} items in all.</p>}
        </>
      )}
    </Loaded>
  );
}

function ItemHeading({ item, titles }: { item: string; titles: ChangeRowFragment['titles'] }): ReactNode {
  const { title = item, effect } = titles.find((entry) => entry.item === item) ?? {};
  const path = effect === 'removed' ? undefined : pathOf(item);
  return <strong>{path ? <Link to={path}>{title}</Link> : title}</strong>;
}

function FieldChanges({ before, after }: { before: Fields; after: Fields }): ReactNode {
  const rows = Object.keys({ ...before, ...after })
    .map((name) => ({ name, old: asText(before?.[name]), fresh: asText(after?.[name]) }))
    .filter(({ name, old, fresh }) => old !== fresh && !BOOKKEEPING.test(name));
  return rows.map(({ name, old, fresh }) => (
    <div key={name} className={styles.field}>
      <span className="soft">{name.replaceAll(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)}</span>
      <div>
        {old && <del>{old}</del>}
        {fresh && <ins>{fresh}</ins>}
      </div>
    </div>
  ));
}

/** The words in a value, however they are nested. */
function asText(value: unknown): string {
  if (value === null || value === undefined || value === false) return '';
  if (typeof value !== 'object') return String(value);
  const parts = Object.entries(value).filter(([name]) => name !== 'type');
  return parts
    .map(([, part]) => asText(part))
    .filter(Boolean)
    .join('\n');
}

function pathOf(item: string): string | undefined {
  const [, kind, id = ''] = /^(\w+):(.*)/.exec(item) ?? [];
  if (!kind) return pathOfItem({ item, kind: item.includes('/') ? 'node' : 'slice' });
  return { block: to('blocks', id), board: to('maps', id), branch: to('knowledge', 'branches', id) }[kind];
}
