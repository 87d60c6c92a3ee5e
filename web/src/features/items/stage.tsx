import { Circle, CircleCheck, CircleDashed, CircleDot, CirclePlay, CircleX, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schema } from '~/api';
import { Badge, type Tone } from '~/ui';

/** In the order in which a card goes through them. */
export const STAGES: Record<Schema.SliceStage, { name: string; tone: Tone; icon: LucideIcon }> = {
  needs_design: { name: 'Needs design', tone: 'grey', icon: CircleDashed },
  needs_done_when: { name: 'Needs done-when', tone: 'amber', icon: Circle },
  executing: { name: 'Executing', tone: 'blue', icon: CirclePlay },
  ready_to_ship: { name: 'Ready to ship', tone: 'accent', icon: CircleDot },
  shipped: { name: 'Shipped', tone: 'green', icon: CircleCheck },
  dropped: { name: 'Dropped', tone: 'grey', icon: CircleX },
};

export function StageBadge({ stage }: { stage: string }): ReactNode {
  const { name, tone, icon: Icon } = STAGES[stage as Schema.SliceStage];
  return (
    <Badge tone={tone}>
      <Icon aria-hidden /> {name}
    </Badge>
  );
}
