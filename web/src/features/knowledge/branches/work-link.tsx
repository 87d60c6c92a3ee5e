import type { ReactNode } from 'react';
import { ItemLink, StageBadge, STAGES, type ItemName } from '~/features/items';
import { Badge } from '~/ui';
import type { BranchSummaryFragment } from './branches.generated';
import styles from './branches.module.css';
import { cardOf } from './review';

type Work = NonNullable<BranchSummaryFragment['work']>;

export function itemOfWork({ key, title }: Pick<Work, 'key' | 'title'>): ItemName {
  const card = cardOf(key);
  return { item: card ?? key, kind: card ? 'slice' : 'node', title };
}

export function WorkLink({ work }: { work: Work }): ReactNode {
  const item = itemOfWork(work);
  return (
    <span className={styles.work}>
      <ItemLink item={item} />
      {item.kind === 'slice' && work.state in STAGES ? (
        <StageBadge stage={work.state} />
      ) : (
        <Badge tone={work.finished ? 'green' : 'grey'}>
          <span className={styles.sentence}>{work.state.replaceAll('-', ' ')}</span>
        </Badge>
      )}
    </span>
  );
}
