import { lazy, Suspense, type ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { Empty, Loading, Page } from '~/ui';
import { Overview } from './browse/overview';
import { WithCatalog } from './catalog';
import { NewNodePage } from './edit/new-node-page';
import { NodePage } from './node/node-page';
import { knowledgeTabs } from './tabs';
import { WorkPage } from './work/work-page';

const Branches = lazy(() => import('./branches'));
const Chats = lazy(() => import('./chats'));

export default function Knowledge(): ReactNode {
  return (
    <Suspense fallback={<Loading />}>
      <Routes>
        <Route element={<WithCatalog />}>
          <Route index element={<Overview />} />
          <Route path="nodes/:source/:kind/*" element={<NodePage />} />
          <Route path="new" element={<NewNodePage />} />
          <Route path="work" element={<WorkPage />} />
        </Route>
        <Route path="branches/*" element={<Branches />} />
        <Route path="chats/*" element={<Chats />} />
        <Route path="*" element={<NoSuchPage />} />
      </Routes>
    </Suspense>
  );
}

function NoSuchPage(): ReactNode {
  return (
    <Page title="Knowledge" tabs={knowledgeTabs()}>
      <Empty title="There is no such page" />
    </Page>
  );
}
