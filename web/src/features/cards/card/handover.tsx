import type { ReactNode } from 'react';
import { Byline, Markdown, Section } from '~/ui';
import type { CardFragment } from './card.generated';
import styles from './card.module.css';

export function Handover({ card: { handover, status } }: { card: CardFragment }): ReactNode {
  if (!handover || status !== 'open') return null;
  return (
    <Section title={handover.kind === 'sent_back' ? 'Why it was sent back' : 'Handover'}>
      <article className={styles.written}>
        <Byline by={handover.author} at={handover.at} />
        <Markdown>{handover.body}</Markdown>
      </article>
    </Section>
  );
}
