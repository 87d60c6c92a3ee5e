import type { ReactNode } from 'react';
import { Page } from '~/ui';

export default function Maps(): ReactNode {
  return <Page title="Maps">{null}</Page>;
}
