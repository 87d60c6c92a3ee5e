import { Bell, Check, CheckCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import { mutate, useLivePages } from '~/api';
import { attempt, Button, Empty, IconButton, Loaded, Page, Rows, ShowMore, Time } from '~/ui';
import { MarkReadDocument, NotificationsDocument, type NotificationsQuery } from './notifications.generated';
import styles from './notifications.module.css';

type Notification = NonNullable<NotificationsQuery['notifications']>['notifications'][number];

export default function NotificationsPage(): ReactNode {
  const [search, setSearch] = useSearchParams();
  const unreadOnly = search.has('unread');
  const query = useLivePages(NotificationsDocument, { unreadOnly }, ({ notifications }) => notifications.cursor, {
    topics: ['user'],
    keepPrevious: true,
  });
  const rows = query.data?.pages.flatMap((page) => page.notifications.notifications) ?? [];
  const actions = (
    <>
      <Button tone="quiet" aria-pressed={unreadOnly} onClick={() => setSearch(unreadOnly ? '' : 'unread')}>
        Unread only
      </Button>
      <Button
        icon={CheckCheck}
        disabled={!query.data?.pages[0]?.notifications.unread}
        onClick={() => attempt(mutate(MarkReadDocument, { all: true }))}
      >
        Mark all read
      </Button>
    </>
  );
  return (
    <Page title="Notifications" actions={actions}>
      <Loaded query={query}>
        {() =>
          rows.length > 0 ? (
            <div className="stack">
              <Rows label="Notifications">
                {rows.map((row) => (
                  <NotificationRow key={row.id} notification={row} />
                ))}
              </Rows>
              <ShowMore query={query} />
            </div>
          ) : (
            <Empty icon={Bell} title="You are all caught up">
              You will hear when a card is yours or ready to ship, a map is shared with you, or work gets stuck.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function NotificationRow({
  notification: { id, line, detail, href, read, createdAt },
}: {
  notification: Notification;
}): ReactNode {
  const markRead = (): unknown => read || attempt(mutate(MarkReadDocument, { ids: [id] }));
  // The link names the server's public address, and this page may have come by another.
  const { pathname, search } = new URL(href);
  return (
    <li className={styles.notification} data-read={read}>
      <Link to={pathname + search} className="grow" onClick={markRead}>
        <span className={styles.line}>{line}</span>
        {detail && <span className={styles.detail}>{detail}</span>}
      </Link>
      <span className="soft small">
        <Time at={createdAt} />
      </span>
      <IconButton icon={Check} label="Mark read" onClick={markRead} />
    </li>
  );
}
