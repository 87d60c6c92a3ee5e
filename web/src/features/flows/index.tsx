import type { ReactNode } from 'react';
import { Route, Routes, useParams, useSearchParams } from 'react-router';
import { FlowListPage } from './flow-list-page';
import { FlowPage } from './flow-page';
import { RunPage } from './run-page';

export default function Flows(): ReactNode {
  return (
    <Routes>
      <Route index element={<FlowListPage />} />
      <Route path=":id" element={<FlowOrRun />} />
    </Routes>
  );
}

function FlowOrRun(): ReactNode {
  const { id = '' } = useParams();
  const run = useSearchParams()[0].get('run');
  return run ? <RunPage id={run} flowId={id} /> : <FlowPage key={id} id={id} />;
}
