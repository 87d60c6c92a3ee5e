import { X } from 'lucide-react';
import type { ReactNode, SubmitEvent } from 'react';
import { Link } from 'react-router';
import { to } from '~/api';
import { useViewer } from '~/app/viewer';
import { attempt, Badge, IconButton } from '~/ui';
import type { CardFragment } from './card.generated';
import styles from './card.module.css';
import { update } from './writes';

export function Tags({ card }: { card: CardFragment }): ReactNode {
  const { canEdit } = useViewer();
  const save = (tags: string[]): Promise<unknown> => attempt(update(card, { tags, version: card.version }));

  async function add(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const input = event.currentTarget.querySelector('input')!;
    const typed = input.value;
    if (!typed.trim() || !(await save([...card.tags, typed.trim()]))) return;
    // The next tag may have been begun meanwhile.
    if (input.value.startsWith(typed)) input.value = input.value.slice(typed.length);
  }

  return (
    <>
      {card.tags.map((tag) => (
        <span key={tag} className={styles.tag}>
          <Badge>
            <Link className="clip" to={`${to('cards')}?${new URLSearchParams({ tag })}`}>
              {tag}
            </Link>
            {canEdit && (
              <IconButton
                icon={X}
                label={`Remove tag ${tag}`}
                onClick={() => save(card.tags.filter((other) => other !== tag))}
              />
            )}
          </Badge>
        </span>
      ))}
      {canEdit ? (
        <form onSubmit={add}>
          <input aria-label="Add a tag" placeholder="Add a tag" maxLength={100} />
        </form>
      ) : (
        card.tags.length === 0 && 'None'
      )}
    </>
  );
}
