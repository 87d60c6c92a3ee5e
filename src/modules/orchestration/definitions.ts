import { quote, Refusal, type Context, type Db, type Shape } from '../../core/index.js';
import { tableOf } from '../../platform/index.js';
import { choices, slug } from '../knowledge-base/index.js';

/** Flows and orchestrations are both stored whole, as one JSON document under a slug. */
export class Definitions<Definition extends { id: string }> {
  constructor(
    private readonly entity: Shape<{ workspaceId: string; id: string; definition: Definition }>,
    private readonly noun: string,
  ) {}

  async all({ db, actor }: Context): Promise<Definition[]> {
    const where = { workspaceId: actor.workspace.id };
    const rows = await db.table(this.entity).find({ where, order: { id: 'ASC' } });
    return rows.map((row) => row.definition);
  }

  async find({ db, actor }: Context, id: string): Promise<Definition | undefined> {
    const row = await db.table(this.entity).findOneBy({ workspaceId: actor.workspace.id, id: slug(id) });
    return row?.definition;
  }

  async get(context: Context, id: string, argument = 'id'): Promise<Definition> {
    const definition = await this.find(context, id);
    if (definition) return definition;
    const known = choices((await this.all(context)).map((other) => other.id));
    throw new Refusal(
      'not_found',
      `\`${argument}\` ${quote(id)} is not ${this.noun}. The ${tableOf(this.entity)} are: ${known}.`,
    );
  }

  async put(db: Db, workspaceId: string, definition: Definition): Promise<void> {
    await db.table(this.entity).insertMany([{ workspaceId, id: definition.id, definition }], 'replace');
  }

  async remove({ db, actor }: Context, id: string): Promise<void> {
    await db.table(this.entity).delete({ workspaceId: actor.workspace.id, id });
  }
}

export function requireDistinctIds(items: readonly { id: string }[], argument: string): void {
  const repeated = items.find(({ id }, index) => items.findIndex((other) => other.id === id) !== index);
  if (repeated)
    throw new Refusal('invalid', `\`${argument}\` has the id ${quote(repeated.id)} twice. Give each its own.`);
}
