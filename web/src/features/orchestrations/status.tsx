import type { ReactNode } from 'react';
import type { Schema } from '~/api';
import { Badge, type Tone } from '~/ui';

export const INSTANCE_STATUSES: Record<Schema.InstanceStatus, { name: string; tone: Tone }> = {
  stuck: { name: 'Stuck', tone: 'red' },
  waiting: { name: 'Waiting', tone: 'amber' },
  running: { name: 'Running', tone: 'blue' },
  ready: { name: 'Ready', tone: 'accent' },
  done: { name: 'Done', tone: 'green' },
  cancelled: { name: 'Cancelled', tone: 'grey' },
};

export function InstanceBadge({ status, count }: { status: Schema.InstanceStatus; count?: number }): ReactNode {
  const { name, tone } = INSTANCE_STATUSES[status];
  return <Badge tone={tone}>{count === undefined ? name : `${count} ${name.toLowerCase()}`}</Badge>;
}
