import type { ReactNode } from 'react';
import { Page } from '~/ui';

export default function Orchestrations(): ReactNode {
  return <Page title="Orchestrations">{null}</Page>;
}
