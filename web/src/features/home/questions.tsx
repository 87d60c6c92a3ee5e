import type { ReactNode } from 'react';
import type { QuestionFragment } from '~/features/cards/fragments.generated';
import { OpenQuestion } from '~/features/cards/review/open-question';
import { useViewer } from '~/app/viewer';
import { Badge, Button, Section, useKept } from '~/ui';
import styles from './home.module.css';
import { CardPanel } from './panel';
import type { Instance } from './sorting';

interface QuestionsProps {
  questions: QuestionFragment[];
  total: number;
  stuck: Instance[];
  onMore(): void;
}

export function Questions({ questions, total, stuck, onMore }: QuestionsProps): ReactNode {
  const { userId } = useViewer();
  const { rows, keep } = useKept(questions.toSorted((a, b) => Number(b.toId === userId) - Number(a.toId === userId)));
  if (rows.length === 0) return null;
  return (
    <Section title="Questions" actions={<Badge tone="amber">{total} open</Badge>}>
      <ul className={styles.panels} aria-label="Questions">
        {[...Map.groupBy(rows, ({ ref }) => ref)].map(([ref, asked]) => (
          <CardPanel key={ref} card={asked[0]!} stuck={stuck}>
            {asked.map((question) => (
              <OpenQuestion
                key={question.id}
                question={question}
                isGone={!questions.includes(question)}
                onDraft={(hasDraft) => keep(question, hasDraft)}
              />
            ))}
          </CardPanel>
        ))}
      </ul>
      {total > questions.length && <Button onClick={onMore}>Show more questions</Button>}
    </Section>
  );
}
