import type { ReactNode } from 'react';
import { to, useLive } from '~/api';
import { lastVisitTo } from '~/app/last-visit';
import { useViewer } from '~/app/viewer';
import { ChangeList } from '~/features/history/change-list';
import { ChangesDocument } from '~/features/history/history.generated';
import { LinkButton, Loaded, Section, Time } from '~/ui';

export function RecentChanges(): ReactNode {
  const since = lastVisitTo(useViewer().workspace);
  const query = useLive(ChangesDocument, { since, limit: 12 });
  return (
    <Section
      title={since ? 'Since you were here' : 'Recent changes'}
      actions={
        <LinkButton tone="quiet" to={to('history')}>
          All history
        </LinkButton>
      }
    >
      <Loaded query={query}>
        {({ changes: { changes } }) =>
          changes.length > 0 ? (
            <ChangeList changes={changes} />
          ) : (
            <p className="soft">
              Nothing has changed
              {since && (
                <>
                  {' '}
                  since your last visit, <Time at={since} />
                </>
              )}
              .
            </p>
          )
        }
      </Loaded>
    </Section>
  );
}
