import { quote, Refusal, type Context, type Db } from '../../core/index.js';
import { choices, slug } from '../knowledge-base/index.js';

/** Flows and orchestrations are both stored whole, as one JSON document under a slug. */
export class Definitions<Definition extends { id: string }> {
  constructor(
    private readonly table: 'flows' | 'orchestrations',
    private readonly noun: string,
  ) {}

  async all({ db, actor }: Context): Promise<Definition[]> {
    const rows = await db.rows<{ definition: Definition }>(
      `SELECT definition FROM ${this.table} WHERE workspace_id = $1 ORDER BY id`,
      [actor.workspace.id],
    );
    return rows.map((row) => row.definition);
  }

  async find({ db, actor }: Context, id: string): Promise<Definition | undefined> {
    const row = await db.first<{ definition: Definition }>(
      `SELECT definition FROM ${this.table} WHERE workspace_id = $1 AND id = $2`,
      [actor.workspace.id, slug(id)],
    );
    return row?.definition;
  }

  async get(context: Context, id: string, argument = 'id'): Promise<Definition> {
    const definition = await this.find(context, id);
    if (definition) return definition;
    const known = choices((await this.all(context)).map((other) => other.id));
    throw new Refusal(
      'not_found',
      `\`${argument}\` ${quote(id)} is not ${this.noun}. The ${this.table} are: ${known}.`,
    );
  }

  async put(db: Db, workspaceId: string, definition: Definition): Promise<void> {
    await db.rows(
      `INSERT INTO ${this.table} (workspace_id, id, definition) VALUES ($1, $2, $3) ON CONFLICT (workspace_id, id) DO UPDATE SET definition = $3`,
      [workspaceId, definition.id, JSON.stringify(definition)],
    );
  }

  async remove({ db, actor }: Context, id: string): Promise<void> {
    await db.rows(`DELETE FROM ${this.table} WHERE workspace_id = $1 AND id = $2`, [actor.workspace.id, id]);
  }
}

export function requireDistinctIds(items: readonly { id: string }[], argument: string): void {
  const repeated = items.find(({ id }, index) => items.findIndex((other) => other.id === id) !== index);
  if (repeated)
    throw new Refusal('invalid', `\`${argument}\` has the id ${quote(repeated.id)} twice. Give each its own.`);
}
