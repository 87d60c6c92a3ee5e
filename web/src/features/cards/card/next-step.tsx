import { CircleCheck, RotateCcw } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import type { Schema } from '~/api';
import { useViewer } from '~/app/viewer';
import { attempt, Button } from '~/ui';
import { NEXT_STEPS } from '../stage-rules';
import type { CardFragment } from './card.generated';
import styles from './card.module.css';
import { update } from './writes';

/** What the card needs, and the decisions that can be made about it. */
export function NextStep({ card }: { card: CardFragment }): ReactNode {
  const { canEdit } = useViewer();
  const whyNot = useId();
  const { stage, blockedBy, evidence, version } = card;
  const isOpen = card.status === 'open';
  const decide = (status: Schema.SliceStatus): unknown => attempt(update(card, { status, version }));
  return (
    <div className={styles.next}>
      <div className={styles.hint}>
        <p>{NEXT_STEPS[stage]}</p>
        {isOpen && blockedBy.length > 0 && <p className="soft small">It waits for {blockedBy.join(', ')}.</p>}
        {isOpen && card.evidenceOutdated && <p className="soft small">Its evidence is older than its done-when.</p>}
        {isOpen && !evidence && (
          <p id={whyNot} className="soft small">
            It cannot ship until there is evidence.
          </p>
        )}
      </div>
      {canEdit && !isOpen && (
        <Button icon={RotateCcw} onClick={() => decide('open')}>
          Reopen
        </Button>
      )}
      {canEdit && isOpen && (
        <>
          <Button tone="quiet" onClick={() => decide('dropped')}>
            Drop
          </Button>
          <Button
            tone={evidence ? 'primary' : 'plain'}
            icon={CircleCheck}
            disabled={!evidence}
            aria-describedby={evidence ? undefined : whyNot}
            onClick={() => decide('shipped')}
          >
            Ship
          </Button>
        </>
      )}
    </div>
  );
}
