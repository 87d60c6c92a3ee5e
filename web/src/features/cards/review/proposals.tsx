import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { to } from '~/api';
import { NodeChange } from '~/features/knowledge/branches/changes';
import { Badge, counted } from '~/ui';
import type { ProposalFragment } from '../fragments.generated';
import styles from './review.module.css';

const NODES_SHOWN = 5;
/** Each open diff is a request of its own. */
const OPEN_AT_FIRST = 2;

/** What a card's open branches would change on main. */
export function Proposals({ branches, startsOpen }: { branches: ProposalFragment[]; startsOpen: boolean }): ReactNode {
  return branches.map((branch, place) => {
    const { id, name, diff } = branch;
    const size = [
      diff.changes.length > 0 && counted(diff.changes.length, 'node'),
      diff.links.length > 0 && counted(diff.links.length, 'link'),
    ];
    return (
      <div key={id} className={styles.proposal}>
        <div className={styles.branch}>
          <GitBranch aria-hidden />
          <Link className="clip" to={to('knowledge', 'branches', id)}>
            {name}
          </Link>
          <span className="soft small">{size.filter(Boolean).join(', ') || 'No changes'}</span>
          {diff.conflicts.length > 0 && <Badge tone="red">{counted(diff.conflicts.length, 'conflict')}</Badge>}
        </div>
        {diff.changes.slice(0, NODES_SHOWN).map((change, index) => (
          <NodeChange
            key={change.node}
            branch={branch}
            diff={diff}
            change={change}
            startsOpen={startsOpen && place === 0 && index < OPEN_AT_FIRST}
          />
        ))}
        {diff.changes.length > NODES_SHOWN && (
          <Link className="small" to={to('knowledge', 'branches', id)}>
            {diff.changes.length - NODES_SHOWN} more in the branch
          </Link>
        )}
      </div>
    );
  });
}
