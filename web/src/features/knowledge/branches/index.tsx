import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { BranchList } from './branch-list';
import { ReviewPage } from './review-page';

export default function Branches(): ReactNode {
  return (
    <Routes>
      <Route index element={<BranchList />} />
      <Route path=":id" element={<ReviewPage />} />
    </Routes>
  );
}
