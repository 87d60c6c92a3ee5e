import type { ReactNode } from 'react';
import { Page } from '~/ui';

export default function Knowledge(): ReactNode {
  return <Page title="Knowledge">{null}</Page>;
}
