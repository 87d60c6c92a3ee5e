import type { ReactNode } from 'react';
import { Page } from '~/ui';

export default function Cards(): ReactNode {
  return <Page title="Cards">{null}</Page>;
}
