import { Archive, Folder, Inbox, type LucideIcon } from 'lucide-react';
import type { Schema } from '~/api';
import { STAGES } from '~/features/items';
import type { AreaFragment, CardsQueryVariables, TileFragment } from '../cards.generated';
import { variablesOf, type Filters } from '../filters';

/** A list of cards that can be dropped on: a stage, an area or the Inbox. */
export interface Lane {
  id: string;
  name: string;
  icon: LucideIcon;
  stage?: Schema.SliceStage;
  variables: CardsQueryVariables;
  /** Shows only its name and total. */
  isFolded?: boolean;
  /** Where it is known without asking. */
  total?: number;
}

export function lanesOf({ view, values }: Filters, areas: AreaFragment[]): Lane[] {
  const filter = variablesOf(values);
  if (view === 'stage') {
    return (Object.keys(STAGES) as Schema.SliceStage[]).map((stage) => ({
      ...STAGES[stage],
      id: stage,
      stage,
      variables: { ...filter, stage },
      isFolded: !values.closed && (stage === 'shipped' || stage === 'dropped'),
    }));
  }
  const inbox: Lane = {
    id: 'inbox',
    name: 'Inbox',
    icon: Inbox,
    variables: { ...filter, areaId: null, status: 'open' },
  };
  const filed = areas
    .filter(({ id, archived }) => !archived || (view === 'area' && id === filter.areaId))
    .map(({ id, name, archived, counts }): Lane => ({
      id: `area-${id}`,
      name,
      icon: archived ? Archive : Folder,
      variables: { ...filter, areaId: id, status: values.closed ? undefined : 'open' },
      ...(view === 'inbox' && { isFolded: true, total: counts.open }),
    }));
  const isWhole = view === 'inbox' || filter.areaId === undefined;
  return [inbox, ...filed].filter(({ variables }) => isWhole || variables.areaId === filter.areaId);
}

export function holds({ variables }: Lane, card: TileFragment): boolean {
  return (['stage', 'status', 'areaId'] as const).every(
    (field) => variables[field] === undefined || variables[field] === card[field],
  );
}
