import { CircleAlert, LoaderCircle, SearchX, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';
import styles from './states.module.css';

interface EmptyProps {
  title: string;
  icon?: LucideIcon;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ title, icon: Icon = SearchX, action, children }: EmptyProps): ReactNode {
  return (
    <div className={styles.state}>
      <Icon aria-hidden />
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

/** Shows only after a moment, so that a quick answer brings no flicker. */
export function Loading(): ReactNode {
  return (
    <div className={`${styles.state} ${styles.loading}`} role="status" aria-label="Loading">
      <LoaderCircle aria-hidden />
    </div>
  );
}

export function Failure({ error, retry }: { error: Error & { code?: string }; retry: () => unknown }): ReactNode {
  if (error.code === 'not_found') return <Empty title="Not found">It was deleted, or is not shared with you.</Empty>;
  return (
    <Empty
      icon={CircleAlert}
      title="This could not be shown"
      action={<Button onClick={() => retry()}>Try again</Button>}
    >
      {error.message}
    </Empty>
  );
}

interface Query<Data> {
  data: Data | undefined;
  error: (Error & { code?: string }) | null;
  refetch(): unknown;
}

/** A query's loading and error states. A failed refresh leaves the last answer up, and with it any open editor. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: Query<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  const { data, error, refetch } = query;
  if (error && (data === undefined || error.code === 'not_found')) return <Failure error={error} retry={refetch} />;
  return data === undefined ? <Loading /> : children(data);
}

/** The button under a list from `useLivePages`. */
export function ShowMore({ query }: { query: { hasNextPage: boolean; fetchNextPage(): unknown } }): ReactNode {
  return (
    query.hasNextPage && (
      <Button tone="quiet" onClick={() => query.fetchNextPage()}>
        Show more
      </Button>
    )
  );
}
