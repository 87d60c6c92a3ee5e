import { lazy, Suspense, type ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { Loading } from '~/ui';
import { MapListPage } from './list/map-list-page';

const MapPage = lazy(() => import('./canvas/map-page'));

export default function Maps(): ReactNode {
  return (
    <Suspense fallback={<Loading />}>
      <Routes>
        <Route index element={<MapListPage />} />
        <Route path=":id" element={<MapPage />} />
      </Routes>
    </Suspense>
  );
}
