import type { ReactNode } from 'react';
import { Page } from '~/ui';

export default function Flows(): ReactNode {
  return <Page title="Flows">{null}</Page>;
}
