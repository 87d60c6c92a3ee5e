import { ArrowDown, ArrowUp, Equal, Flame, type LucideIcon } from 'lucide-react';
import type { Schema } from '~/api';
import type { Tone } from '~/ui';

/** Most pressing first. */
export const PRIORITIES: Record<Schema.SlicePriority, { name: string; icon: LucideIcon; tone: Tone }> = {
  urgent: { name: 'Urgent', icon: Flame, tone: 'red' },
  high: { name: 'High', icon: ArrowUp, tone: 'amber' },
  normal: { name: 'Normal', icon: Equal, tone: 'grey' },
  low: { name: 'Low', icon: ArrowDown, tone: 'grey' },
};

/** Returns undefined for a text that is no priority, as an address may hold. */
export function asPriority(text = ''): Schema.SlicePriority | undefined {
  return Object.hasOwn(PRIORITIES, text) ? (text as Schema.SlicePriority) : undefined;
}
