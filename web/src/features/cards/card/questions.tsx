import type { ReactNode } from 'react';
import { Badge, Byline, counted, Markdown, Section, useKept } from '~/ui';
import type { QuestionFragment } from '../fragments.generated';
import { OpenQuestion } from '../review/open-question';
import type { CardFragment } from './card.generated';
import styles from './card.module.css';

export function Questions({ card: { questions } }: { card: CardFragment }): ReactNode {
  const open = questions.filter(({ status }) => status === 'open');
  const closed = questions.filter(({ status }) => status !== 'open').toReversed();
  const { rows, keep } = useKept(open);
  if (rows.length + closed.length === 0) return null;
  return (
    <Section title="Questions">
      {rows.map((question) => (
        <div key={question.id} className={styles.asking}>
          <OpenQuestion
            question={question}
            isGone={!open.includes(question)}
            onDraft={(hasDraft) => keep(question, hasDraft)}
          />
        </div>
      ))}
      {closed.length > 0 && (
        <details className={styles.earlier}>
          <summary>{counted(closed.length, 'closed question')}</summary>
          {closed.map((question) => (
            <ClosedQuestion key={question.id} asked={question} />
          ))}
        </details>
      )}
    </Section>
  );
}

function ClosedQuestion({ asked }: { asked: QuestionFragment }): ReactNode {
  const { question, askedBy, askedAt, answer, relayed, status, closedBy, closedAt } = asked;
  return (
    <article className={styles.written}>
      <Byline by={askedBy} at={askedAt} />
      <Markdown>{question}</Markdown>
      <div className="row">
        {status === 'answered' ? (
          <Badge tone={relayed ? 'amber' : 'green'}>{relayed ? 'Relayed by an assistant' : 'Answered'}</Badge>
        ) : (
          <Badge>{status === 'withdrawn' ? 'Withdrawn' : 'Never answered'}</Badge>
        )}
        {closedAt && <Byline by={closedBy} at={closedAt} />}
      </div>
      {answer && <Markdown>{answer}</Markdown>}
    </article>
  );
}
