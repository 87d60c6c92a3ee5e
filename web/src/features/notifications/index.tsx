import type { ReactNode } from 'react';
import { Page } from '~/ui';

export default function Notifications(): ReactNode {
  return <Page title="Notifications">{null}</Page>;
}
