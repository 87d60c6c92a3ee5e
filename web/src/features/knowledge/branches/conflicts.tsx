import { Pencil } from 'lucide-react';
import { useState, useTransition, type ReactNode } from 'react';
import { mutate, type Schema } from '~/api';
import { useViewer } from '~/app/viewer';
import { attempt, Button, Field, Form, Section } from '~/ui';
import { SettleConflictDocument } from './branches.generated';
import { NodeName, type Reviewed } from './changes';
import { draftOf, textOf } from './conflict-values';
import styles from './diff.module.css';
import { NewWords } from './new-words';
import { nameOfPart, type Conflict } from './review';

export function Conflicts(reviewed: Reviewed): ReactNode {
  if (reviewed.diff.conflicts.length === 0) return null;
  return (
    <Section title="Conflicts" about="Settling one changes only the branch. Main stays as it is until the merge.">
      {reviewed.diff.conflicts.map((conflict) => (
        // Not by id, which changes with main: what is being written has to outlast that.
        <ConflictCard key={[conflict.kind, conflict.node, conflict.part].join()} conflict={conflict} {...reviewed} />
      ))}
    </Section>
  );
}

function ConflictCard({ conflict, ...reviewed }: Reviewed & { conflict: Conflict }): ReactNode {
  const { kind, node, part, message, base, main, branch } = conflict;
  const { canEdit } = useViewer();
  const [isWriting, setIsWriting] = useState(false);
  const [isSettling, startSettling] = useTransition();
  const settle = (choice: { take: Schema.ConflictSide } | { value: string }): Promise<unknown> =>
    mutate(SettleConflictDocument, { id: reviewed.branch.id, conflict: conflict.id, ...choice });
  const taker = (take: Schema.ConflictSide, label: string): ReactNode => (
    <Button disabled={isSettling} onClick={() => startSettling(async () => void (await attempt(settle({ take }))))}>
      {label}
    </Button>
  );
  const isAboutLink = kind === 'dangling_link' || kind === 'cycle';
  // Taking the branch drops main's link, so there has to be one; and what does not fit can only be forced.
  const canTakeBranch = isAboutLink ? main !== null : kind !== 'unfit';

  return (
    <article className={styles.frame} aria-label={`Conflict in ${node}`}>
      <header className={styles.conflict}>
        <NodeName node={node} {...reviewed} />
        {part && !isAboutLink && <span>{nameOfPart(part)}</span>}
        <span className="soft">{message}</span>
      </header>
      <div className={styles.sides}>
        <Side name="Base" value={base}>
          {canEdit && !isAboutLink && !part?.endsWith('(order)') && !isWriting && (
            <Button tone="quiet" icon={Pencil} onClick={() => setIsWriting(true)}>
              Write a value
            </Button>
          )}
        </Side>
        <Side name="Main" value={main} base={base}>
          {canEdit && taker('main', 'Take main')}
        </Side>
        <Side name="Branch" value={branch} base={base}>
          {canEdit && canTakeBranch && taker('branch', 'Take the branch')}
        </Side>
      </div>
      {isWriting && (
        <div className={styles.writing}>
          <Form action="Settle" onSubmit={({ value = '' }) => settle({ value })} onCancel={() => setIsWriting(false)}>
            <ValueField conflict={conflict} />
          </Form>
        </div>
      )}
    </article>
  );
}

interface SideProps {
  name: string;
  value: unknown;
  base?: unknown;
  children: ReactNode;
}

function Side({ name, value, base, children }: SideProps): ReactNode {
  return (
    <div role="group" aria-label={name}>
      <h3 className="soft small">{name}</h3>
      <div className={styles.value} tabIndex={0}>
        {value === null ? <em className="soft">Nothing</em> : <NewWords text={textOf(value)} other={textOf(base)} />}
      </div>
      {children}
    </div>
  );
}

function ValueField({ conflict: { kind, branch, main } }: { conflict: Conflict }): ReactNode {
  const [{ text, isJson }] = useState(() => draftOf(branch ?? main));
  const hint = isJson ? 'As JSON, since this holds more than text.' : undefined;
  return (
    <Field label="Your value" hint={kind === 'both_moved' ? 'The key of the parent that it should have.' : hint}>
      <textarea name="value" required autoFocus defaultValue={text} className={isJson ? styles.json : undefined} />
    </Field>
  );
}
