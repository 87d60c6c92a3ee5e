import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { keyOf, request, useLive, type Schema } from '~/api';
import { LinkSignalsDocument, SuggestedLinksDocument, type LinkSignalsQuery } from './canvas.generated';
import { useViewParam } from './use-selection';

export const LENSES: Record<Schema.LinkSignal, string> = {
  weight: 'Weight',
  coEdit: 'Edited together',
  semantic: 'Close in meaning',
};

export interface Lens {
  /** From 0 to 1, by link id. */
  strengths?: ReadonlyMap<string, number>;
  suggestions: { source: string; target: string }[];
  /** How to read what is shown, or why nothing is. */
  caption?: string;
}

export function useLens(id: string): Lens {
  const [chosen = ''] = useViewParam('lens');
  const [suggest] = useViewParam('suggest');
  const signal = Object.hasOwn(LENSES, chosen) ? (chosen as Schema.LinkSignal) : undefined;
  const topics = [`board:${id}`];
  const measured = useQuery({
    queryKey: keyOf(LinkSignalsDocument, { id, signal: signal! }),
    queryFn: () => measureAll(id, signal!),
    meta: { topics },
    enabled: !!signal,
  });
  const missing = useLive(SuggestedLinksDocument, { id }, { topics, enabled: !!suggest });
  const pairs = suggest ? missing.data?.missingLinks : undefined;
  const suggestions = useMemo(() => {
    const all = [...(pairs?.structural ?? []), ...(pairs?.semantic ?? [])];
    return [
      ...new Map(all.map(({ a, b }) => [[a.id, b.id].toSorted().join(), { source: a.id, target: b.id }])).values(),
    ];
  }, [pairs]);
  const captions = [
    signal && (measured.error?.message ?? measured.data?.caption),
    suggest && missing.error?.message,
    pairs && (suggestions.length > 0 ? 'Dotted lines are suggested links.' : 'No links to suggest.'),
  ];
  return { strengths: measured.data?.strengths, suggestions, caption: captions.filter(Boolean).join(' ') };
}

async function measureAll(id: string, signal: Schema.LinkSignal): Promise<Omit<Lens, 'suggestions'>> {
  const edges = [];
  let notice;
  for (let offset: number | null = 0; offset !== null;) {
    const page: NonNullable<LinkSignalsQuery['edgeSignal']> = (
      await request(LinkSignalsDocument, { id, signal, offset })
    ).edgeSignal;
    edges.push(...page.edges);
    [notice, offset] = [page.notice, page.nextOffset];
  }
  const highest = edges[0]?.value ?? 0;
  return {
    strengths: new Map(edges.map(({ edgeId, value }) => [edgeId, highest > 0 ? Math.max(0, value) / highest : 0])),
    caption:
      notice ?? `${LENSES[signal]}: ${highest > 0 ? 'the thicker a link, the stronger' : 'no link shows any yet'}.`,
  };
}
