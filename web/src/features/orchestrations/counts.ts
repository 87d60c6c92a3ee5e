import type { Schema } from '../../api';

/** Those that need a person come first. */
export const STATUSES: Schema.InstanceStatus[] = ['stuck', 'waiting', 'running', 'ready', 'done', 'cancelled'];

interface Count {
  status: string;
  count: number;
}

/** The totals that are not nought. */
export function totalsByStatus(counts: Count[]): { status: Schema.InstanceStatus; count: number }[] {
  return STATUSES.map((status) => ({
    status,
    count: counts.reduce((sum, each) => sum + (each.status === status ? each.count : 0), 0),
  })).filter(({ count }) => count > 0);
}

interface Drawn {
  mermaid: string;
  states: { id: string }[];
  instances: (Count & { state: string })[];
}

/** The server's diagram, in which the states are called s0, s1 and so on, with a line of counts in each. */
export function diagramWithCounts({ mermaid, states, instances }: Drawn): string {
  const marks = states.flatMap(({ id }, index) => {
    const totals = totalsByStatus(instances.filter(({ state }) => state === id));
    if (totals.length === 0) return [];
    const words = totals.map(({ status, count }) => `${count} ${status}`).join(', ');
    return [`s${index} : ${words}`, ...(totals[0]!.status === 'stuck' ? [`class s${index} stuck`] : [])];
  });
  return [mermaid, 'direction LR', 'classDef stuck stroke:#e5484d,stroke-width:2px', ...marks].join('\n  ');
}
