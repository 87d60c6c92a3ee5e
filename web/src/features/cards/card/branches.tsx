import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { to, useLivePages } from '~/api';
import { Badge, Loaded, Section, ShowMore } from '~/ui';
import { CardBranchesDocument } from './card.generated';

const STATUSES = {
  open: <Badge tone="blue">Open</Badge>,
  merged: <Badge tone="green">Merged</Badge>,
  abandoned: <Badge>Abandoned</Badge>,
};

/** The knowledge branches that wait, or waited, for the card to ship. */
export function Branches({ cardRef }: { cardRef: string }): ReactNode {
  const query = useLivePages(CardBranchesDocument, { workItem: cardRef }, ({ branches }) => branches.cursor, {
    topics: ['knowledge'],
  });
  const branches = query.data?.pages.flatMap((page) => page.branches.branches) ?? [];
  if (branches.length === 0 && !query.error) return null;
  return (
    <Section title="Knowledge branches">
      <Loaded query={query}>
        {() =>
          branches.map(({ id, name, status }) => (
            <div key={id} className="row">
              <GitBranch aria-hidden className="soft" />
              <Link className="grow clip" to={to('knowledge', 'branches', id)}>
                {name}
              </Link>
              {STATUSES[status]}
            </div>
          ))
        }
      </Loaded>
      <ShowMore query={query} />
    </Section>
  );
}
