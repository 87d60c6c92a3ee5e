import type { ReactNode } from 'react';
import { useViewer } from '~/app/viewer';
import { attempt, Button, Editable, Notice, Section, Time } from '~/ui';
import type { CardFragment } from './card.generated';
import { recordEvidence } from './writes';

export function Evidence({ card }: { card: CardFragment }): ReactNode {
  const { canEdit } = useViewer();
  const { evidence, verifiedAt, evidenceOutdated } = card;
  return (
    <Section
      title="Evidence"
      actions={
        verifiedAt && (
          <span className="soft small">
            Recorded <Time at={verifiedAt} />
          </span>
        )
      }
    >
      {evidenceOutdated && (
        <Notice tone="amber">
          <div className="row">
            <span className="grow">Outdated: the done-when has changed since this was recorded.</span>
            {canEdit && <Button onClick={() => attempt(recordEvidence(card, evidence))}>It still holds</Button>}
          </div>
        </Notice>
      )}
      <Editable
        label="Evidence"
        value={evidence}
        placeholder={canEdit ? 'What did you see that shows it is done?' : 'None yet.'}
        isLong
        isReadOnly={!canEdit}
        onSave={(text) => recordEvidence(card, text)}
      />
    </Section>
  );
}
