import type { ReactNode } from 'react';
import { Page } from '~/ui';

export default function Settings(): ReactNode {
  return <Page title="Settings">{null}</Page>;
}
