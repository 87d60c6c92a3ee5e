import { useLive } from '~/api';
import { CatalogPersonasDocument, CatalogTypesDocument, type CatalogTypeFragment } from './catalog.generated';

export const KNOWLEDGE = { topics: ['knowledge'] };
/** The problems of a flow or an orchestration follow the types and personas too. */
export const DEFINITIONS = { topics: ['knowledge', 'orchestration'] };

/** Names, by the values that they stand for. */
export type Choices = Record<string, string>;

export function choicesOf(entries: readonly { id: string; name: string | null }[]): Choices {
  return Object.fromEntries(entries.map(({ id, name }) => [id, name ?? id]));
}

export function useTypes(): CatalogTypeFragment[] {
  return useLive(CatalogTypesDocument, {}, KNOWLEDGE).data?.nodeTypes.types ?? [];
}

export function usePersonaChoices(): Choices {
  return choicesOf(useLive(CatalogPersonasDocument, {}, KNOWLEDGE).data?.personas.personas ?? []);
}

export function workChoices(types: CatalogTypeFragment[]): Choices {
  return { slice: 'Card', ...choicesOf(types.filter(({ category }) => category === 'work')) };
}
