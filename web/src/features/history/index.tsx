import type { ReactNode } from 'react';
import { Page } from '~/ui';

export default function History(): ReactNode {
  return <Page title="History">{null}</Page>;
}
