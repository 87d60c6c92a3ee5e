import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { to, useLive } from '~/api';
import { useViewer } from '~/app/viewer';
import { LinksPanel } from '~/features/items';
import { Editable, LinkButton, Loaded, Page, Section } from '~/ui';
import { Branches } from './branches';
import { CardDocument, type CardFragment } from './card.generated';
import styles from './card.module.css';
import { Activity, Decisions } from './entries';
import { Evidence } from './evidence';
import { NextStep } from './next-step';
import { Properties } from './properties';
import { update } from './writes';

const TEXTS = [
  { field: 'spec', name: 'Spec', placeholder: 'What is to be built?' },
  { field: 'constraints', name: 'Constraints', placeholder: 'What are the pitfalls, and what must stay true?' },
  { field: 'doneWhen', name: 'Done when', placeholder: 'What would one see once it is finished?' },
] as const;

export function CardPage(): ReactNode {
  const { ref = '' } = useParams();
  const query = useLive(CardDocument, { id: ref }, { topics: ['slice', 'workspace'] });
  const shown = query.data?.slice.ref;
  const history = shown && (
    <LinkButton tone="quiet" icon={History} to={`${to('history')}?item=${shown}`}>
      History
    </LinkButton>
  );
  return (
    <Page title={shown ?? ref} trail={[{ name: 'Cards', path: to('cards') }]} width="wide" actions={history}>
      <Loaded query={query}>{({ slice }) => <Card key={slice.id} card={slice} />}</Loaded>
    </Page>
  );
}

function Card({ card }: { card: CardFragment }): ReactNode {
  const { canEdit } = useViewer();
  const { version } = card;
  return (
    <div className={styles.card}>
      <div className="stack">
        <div className={styles.title}>
          <Editable
            label="Title"
            value={card.title}
            isReadOnly={!canEdit}
            onSave={(title) => update(card, { version, title })}
          />
        </div>
        <NextStep card={card} />
      </div>
      <aside className={styles.side} aria-label="About this card">
        <Properties card={card} />
        <LinksPanel item={card.ref} kind="slice" />
        <Branches cardRef={card.ref} />
      </aside>
      <div className={styles.texts}>
        {TEXTS.map(({ field, name, placeholder }) => (
          <Section key={field} title={name}>
            <Editable
              label={name}
              value={card[field]}
              placeholder={canEdit ? placeholder : 'None yet.'}
              isLong
              isReadOnly={!canEdit}
              onSave={(text) => update(card, { version, [field]: text })}
            />
          </Section>
        ))}
        <Evidence card={card} />
        <Decisions card={card} />
        <Activity card={card} />
      </div>
    </div>
  );
}
