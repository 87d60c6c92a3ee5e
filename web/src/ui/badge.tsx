import type { ReactNode } from 'react';
import styles from './badge.module.css';

export type Tone = 'grey' | 'accent' | 'blue' | 'green' | 'amber' | 'red';

export function Badge({
  tone = 'grey',
  title,
  children,
}: {
  tone?: Tone;
  title?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <span className={styles.badge} data-tone={tone} title={title}>
      {children}
    </span>
  );
}

/** A sentence that needs noticing, such as why something cannot be done. */
export function Notice({ tone = 'grey', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <div className={styles.notice} data-tone={tone} role={tone === 'red' ? 'alert' : undefined}>
      {children}
    </div>
  );
}
