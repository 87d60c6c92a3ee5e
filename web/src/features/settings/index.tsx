import type { ReactNode } from 'react';
import { Navigate, NavLink, Route, Routes } from 'react-router';
import { to } from '~/api';
import { useViewer } from '~/app/viewer';
import { Empty, Page } from '~/ui';
import { GROUPS, PAGES, type SettingsPage } from './pages';
import styles from './settings.module.css';

export default function Settings(): ReactNode {
  const viewer = useViewer();
  const pages = PAGES.filter(({ needs }) => !needs || viewer[needs]);
  return (
    <Routes>
      <Route index element={<Navigate to={to('settings', 'account')} replace />} />
      {pages.map(({ path, name, Component }) => (
        <Route
          key={path}
          path={`${path}/*`}
          element={
            <Frame title={name} pages={pages}>
              <Component />
            </Frame>
          }
        />
      ))}
      <Route
        path="*"
        element={
          <Frame title="Not found" pages={pages}>
            <Empty title="There is no such page">Check the address, or ask an admin whether your role has it.</Empty>
          </Frame>
        }
      />
    </Routes>
  );
}

function Frame({ title, pages, children }: { title: string; pages: SettingsPage[]; children: ReactNode }): ReactNode {
  return (
    <Page title={title} trail={[{ name: 'Settings', path: to('settings') }]} width="full">
      <div className={styles.frame}>
        <nav className={styles.nav} aria-label="Settings">
          {GROUPS.map((group) => (
            <Group key={group} name={group} pages={pages.filter((page) => page.group === group)} />
          ))}
        </nav>
        <div key={title} className={styles.scroller} tabIndex={0}>
          <div className={styles.column}>{children}</div>
        </div>
      </div>
    </Page>
  );
}

function Group({ name, pages }: { name: string; pages: SettingsPage[] }): ReactNode {
  if (pages.length === 0) return null;
  return (
    <>
      <span className={styles.group}>{name}</span>
      {pages.map(({ path, name: label, icon: Icon }) => (
        <NavLink key={path} to={to('settings', path)} ref={revealIfCurrent}>
          <Icon aria-hidden />
          {label}
        </NavLink>
      ))}
    </>
  );
}

/** On a phone the links are one row, and the open page's may lie beyond the edge. */
function revealIfCurrent(link: HTMLAnchorElement | null): void {
  if (link?.ariaCurrent) link.scrollIntoView({ block: 'nearest', inline: 'center' });
}
