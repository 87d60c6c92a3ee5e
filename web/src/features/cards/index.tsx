import type { ReactNode } from 'react';
import { Route, Routes } from 'react-router';
import { CardPage } from './card/card-page';
import { CardsPage } from './cards-page';

export default function Cards(): ReactNode {
  return (
    <Routes>
      <Route index element={<CardsPage />} />
      <Route path=":ref/*" element={<CardPage />} />
    </Routes>
  );
}
