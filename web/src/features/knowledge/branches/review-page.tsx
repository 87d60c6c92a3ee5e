import { GitCommitHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { to, useLive } from '~/api';
import { Badge, Loaded, Markdown, Page, Rows, Section, Time } from '~/ui';
import { BranchActions } from './branch-actions';
import { BranchReviewDocument } from './branches.generated';
import styles from './branches.module.css';
import { LinkChanges, NodeChanges } from './changes';
import { Conflicts } from './conflicts';
import { MergeBar } from './merge-bar';
import { STATUSES, TOPICS, type Branch } from './review';
import { WorkLink } from './work-link';

export function ReviewPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useLive(BranchReviewDocument, { id }, { topics: TOPICS });
  return (
    <Page
      title={query.data?.branch.name ?? 'Branch'}
      trail={[
        { name: 'Knowledge', path: to('knowledge') },
        { name: 'Branches', path: to('knowledge', 'branches') },
      ]}
      actions={query.data && <BranchActions branch={query.data.branch} />}
      width="wide"
    >
      <Loaded query={query}>
        {({ branch, branchDiff: diff }) => (
          <>
            <div className="stack">
              <Facts branch={branch} />
              {branch.description && <Markdown>{branch.description}</Markdown>}
              <MergeBar branch={branch} conflicts={diff.conflicts.length} />
            </div>
            {branch.status === 'open' && <Conflicts branch={branch} diff={diff} />}
            <NodeChanges branch={branch} diff={diff} />
            <LinkChanges branch={branch} diff={diff} />
            <Commits branch={branch} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Facts({ branch: { status, createdAt, work, gitBranch } }: { branch: Branch }): ReactNode {
  const facts = {
    Status: <Badge tone={STATUSES[status].tone}>{STATUSES[status].name}</Badge>,
    Opened: <Time at={createdAt} />,
    'Work item': work ? <WorkLink work={work} /> : <span className="soft">None</span>,
    ...(gitBranch && { 'Git branch': <code>{gitBranch}</code> }),
  };
  return (
    <dl className={styles.facts}>
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt className="soft small">{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Commits({ branch: { commits } }: { branch: Branch }): ReactNode {
  if (commits.length === 0) return null;
  return (
    <Section title="Commits">
      <Rows label="Commits">
        {commits.map(({ commit, message, at }) => (
          <li key={commit}>
            <GitCommitHorizontal aria-hidden className="soft" />
            <code title={commit}>{commit.slice(0, 8)}</code>
            <span className="grow">{message}</span>
            <span className="soft small">
              <Time at={at} />
            </span>
          </li>
        ))}
      </Rows>
    </Section>
  );
}
