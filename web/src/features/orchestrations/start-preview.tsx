import type { ReactNode } from 'react';
import { useLive } from '~/api';
import { TOPICS } from '~/features/flows/parts';
import { Loaded } from '~/ui';
import { StartPreviewDocument } from './orchestrations.generated';
import styles from './orchestrations.module.css';

/** Lists the work that would each get an instance. */
export function StartPreview({ id, noun }: { id: string; noun: string }): ReactNode {
  const query = useLive(StartPreviewDocument, { id }, TOPICS);
  return (
    <Loaded query={query}>
      {({ startPreview: { subjects, remaining, finished } }) => (
        <>
          <p>
            {subjects.length === 0
              ? `There is no unfinished ${noun} without an instance.`
              : `This starts ${subjects.length === 1 ? 'one instance' : `${subjects.length} instances`}:`}
          </p>
          {subjects.length > 0 && (
            <ul className={styles.preview} aria-label="What will start" tabIndex={0}>
              {subjects.map(({ key, title, state }) => (
                <li key={key} className="row">
                  <span className="grow">{title}</span>
                  <span className="soft small">{state.replaceAll(/[_-]/g, ' ')}</span>
                </li>
              ))}
            </ul>
          )}
          {remaining && <p className="soft small">Start again for the other {remaining}.</p>}
          {finished > 0 && (
            <p className="soft small">
              {finished === 1 ? '1 that is' : `${finished} that are`} finished will be skipped.
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}
