import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { OrchestrationListPage } from './orchestration-list-page';
import { OrchestrationRoute } from './orchestration-page';

export default function Orchestrations(): ReactNode {
  return (
    <Routes>
      <Route index element={<OrchestrationListPage />} />
      <Route path=":id" element={<OrchestrationRoute />} />
    </Routes>
  );
}
