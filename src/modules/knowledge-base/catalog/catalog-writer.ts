// Every call that changes a type, a persona or a source does it here. They are never branched.
import { keptForPeople, leavesDecisionsToPeople, type Context, type Refusal, type Shape } from '../../../core/index.js';
import { Collision, TableWriter, type Plan } from '../../history/index.js';
import { PersonaEntity } from './persona.entity.js';
import { SourceEntity } from './source.entity.js';
import { TypeEntity } from './type.entity.js';

interface Rows {
  source: SourceEntity;
  persona: PersonaEntity;
  type: TypeEntity;
}

type Noun = keyof Rows;

/** Each may be referred to by those after it. */
export const CATALOG: Record<Noun, Shape<{ workspaceId: string; id: string }>> = {
  source: SourceEntity,
  persona: PersonaEntity,
  type: TypeEntity,
};
export const CATALOG_NOUNS = Object.keys(CATALOG) as Noun[];

export async function storeInCatalog<Name extends Noun>(
  context: Context,
  noun: Name,
  values: readonly (Omit<Rows[Name], 'workspaceId'> & { id: string })[],
): Promise<void> {
  if (values.length === 0) return;
  if (leavesDecisionsToPeople(context.actor)) throw refusalAbout(noun);
  const rows = values.map((value) => ({ ...value, workspaceId: context.actor.workspace.id }));
  await context.db.table(CATALOG[noun]).insertMany(rows, 'replace');
}

export async function removeFromCatalog({ db, actor }: Context, noun: Noun, id: string): Promise<void> {
  if (leavesDecisionsToPeople(actor)) throw refusalAbout(noun);
  await db.table(CATALOG[noun]).delete({ workspaceId: actor.workspace.id, id });
}

/** Returns the writers of an undo's steps, in the catalog's order. */
export function catalogReverters({ db, actor }: Context, plan: Plan): TableWriter<object>[] {
  return CATALOG_NOUNS.map((noun) => {
    const steps = plan.steps(CATALOG[noun]);
    if (steps.length === 0 || !leavesDecisionsToPeople(actor)) return new TableWriter<object>(db, CATALOG[noun], steps);
    const obstacle = { problem: 'may be changed only by a person', refusal: refusalAbout(noun) };
    throw new Collision(steps.map(({ row }) => ({ ...obstacle, items: [`${noun}:${row.id}`] })));
  });
}

function refusalAbout(noun: Noun): Refusal {
  return keptForPeople(`add, change or delete a ${noun}`, `Use the ${noun}s that there are, or ask a person.`);
}
