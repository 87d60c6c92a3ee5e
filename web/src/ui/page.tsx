import { ChevronRight } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { Link, NavLink } from 'react-router';
import styles from './page.module.css';

export interface Destination {
  name: string;
  path: string;
}

interface PageProps {
  title: string;
  /** The pages above it. */
  trail?: Destination[];
  tabs?: (Destination & { end?: boolean })[];
  actions?: ReactNode;
  /** `reading` and `wide` are padded columns that scroll. `full` is a flex row that fills the page and scrolls itself. */
  width?: 'reading' | 'wide' | 'full';
  children: ReactNode;
}

export function Page({ title, trail = [], tabs, actions, width = 'reading', children }: PageProps): ReactNode {
  return (
    <>
      <title>{`${title} · Throughline`}</title>
      <header className={styles.header}>
        <div className={styles.trail}>
          {trail.map(({ name, path }) => (
            <Fragment key={path}>
              <Link to={path}>{name}</Link>
              <ChevronRight aria-hidden />
            </Fragment>
          ))}
          <h1>{title}</h1>
        </div>
        {tabs && (
          <nav className={styles.tabs} aria-label={`Views of ${title}`}>
            {tabs.map(({ name, path, end }) => (
              <NavLink key={path} to={path} end={end}>
                {name}
              </NavLink>
            ))}
          </nav>
        )}
        {actions && <div className={styles.actions}>{actions}</div>}
      </header>
      {width === 'full' ? (
        <div className={styles.full}>{children}</div>
      ) : (
        <div className={styles.scroller} tabIndex={0}>
          <div className={styles[width]}>{children}</div>
        </div>
      )}
    </>
  );
}

interface SectionProps {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, about, actions, children }: SectionProps): ReactNode {
  return (
    <section className={styles.section}>
      <div className={styles.sectionHeading}>
        <div className="grow">
          <h2>{title}</h2>
          {about && <p className="soft">{about}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** A framed list whose `li` children are rows. */
export function Rows({ label, children }: { label?: string; children: ReactNode }): ReactNode {
  return (
    <ul className={styles.rows} aria-label={label}>
      {children}
    </ul>
  );
}
