import type { ReactNode } from 'react';
import logo from '~/ui/logo.svg';
import styles from './gate.module.css';

/** The frame of the pages that come before a workspace. */
export function Gate({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <main className={styles.gate}>
      <title>{title}</title>
      <img src={logo} alt="" />
      <h1>{title}</h1>
      {children}
    </main>
  );
}
