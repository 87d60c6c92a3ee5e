import type { ReactNode } from 'react';
import { Page } from '~/ui';

export default function Home(): ReactNode {
  return <Page title="Home">{null}</Page>;
}
