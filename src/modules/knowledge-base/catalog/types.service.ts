import { Injectable } from '@nestjs/common';
import { count, quote, Refusal, type Context, type Db } from '../../../core/index.js';
import { announce } from '../events.js';
import { lockKnowledge } from '../lock.js';
import { choices, MAIN, slug } from '../names.js';
import { PersonasService } from './personas.service.js';
import { defineType, idOf } from './type-definition.js';
import type { CountedType, DeleteTypeInput, NodeType, SaveTypeInput, TypeList } from './types.dto.js';

const COLUMNS = 'id, name, description, form, category, persona, parent_type, fields, template, states';
const NODE_COUNT = `(SELECT count(*) FROM kb_nodes n WHERE n.workspace_id = $1 AND n.kind = t.id AND n.branch = '${MAIN}') AS nodes`;

export type Types = ReadonlyMap<string, NodeType>;

@Injectable()
export class TypesService {
  constructor(private readonly personas: PersonasService) {}

  async all({ db, actor }: Context): Promise<Types> {
    const types = await db.rows<NodeType>(`SELECT ${COLUMNS} FROM kb_types WHERE workspace_id = $1 ORDER BY id`, [
      actor.workspace.id,
    ]);
    return new Map(types.map((type) => [type.id, type]));
  }

  find({ db, actor }: Context, kind: string): Promise<NodeType | undefined> {
    return db.first(`SELECT ${COLUMNS} FROM kb_types WHERE workspace_id = $1 AND id = $2`, [actor.workspace.id, kind]);
  }

  async list({ db, actor }: Context): Promise<TypeList> {
    return {
      types: await db.rows(`SELECT ${COLUMNS}, ${NODE_COUNT} FROM kb_types t WHERE workspace_id = $1 ORDER BY id`, [
        actor.workspace.id,
      ]),
    };
  }

  async get(context: Context, id: string, argument = 'id'): Promise<CountedType> {
    const type = await context.db.first<CountedType>(
      `SELECT ${COLUMNS}, ${NODE_COUNT} FROM kb_types t WHERE workspace_id = $1 AND id = $2`,
      [context.actor.workspace.id, slug(id)],
    );
    if (type) return type;
    const known = choices([...(await this.all(context)).keys()]);
    throw new Refusal('not_found', `\`${argument}\` ${quote(id)} is not a node type. The types are: ${known}.`);
  }

  async save(context: Context, input: SaveTypeInput): Promise<CountedType> {
    await lockKnowledge(context);
    const existing = await this.find(context, idOf(input));
    const type = defineType(input, existing);
    if (type.persona) await this.personas.get(context, type.persona, 'persona');
    if (type.parentType && type.parentType !== type.id) await this.get(context, type.parentType, 'parentType');
    await this.carryWorkOver(context, type);
    await storeTypes(context.db, context.actor.workspace.id, [type]);
    announce(context, 'type.saved', { id: type.id });
    return this.get(context, type.id);
  }

  async delete(context: Context, { id, force }: DeleteTypeInput): Promise<CountedType> {
    const { db, actor } = context;
    await lockKnowledge(context);
    const type = await this.get(context, id);
    if (force && actor.role !== 'admin')
      throw new Refusal('forbidden', 'Only an admin, with a full key, may `force` the deletion of a type.');
    const users = type.nodes + (await this.countInBranches(context, type.id));
    if (users > 0 && !force) {
      throw new Refusal(
        'refused',
        `The type '${type.id}' is used by ${count(users, 'node')}, counting branches. Delete them first, or have an admin send \`force\`.`,
      );
    }
    await db.rows('DELETE FROM kb_types WHERE workspace_id = $1 AND id = $2', [actor.workspace.id, type.id]);
    announce(context, 'type.deleted', { id: type.id });
    return type;
  }

  /** No item may be left in a state that its type lacks, and no work may be left in a branch. */
  async carryWorkOver(context: Context, { id, states }: NodeType): Promise<void> {
    const { db, actor } = context;
    const stranded = await db.rows<{ state: string }>(
      'SELECT DISTINCT state FROM kb_nodes WHERE workspace_id = $1 AND kind = $2 AND state <> ALL($3) AND state IS NOT NULL',
      [actor.workspace.id, id, states.map((state) => state.id)],
    );
    if (stranded.length > 0) {
      const names = choices(stranded.map((row) => row.state));
      throw new Refusal(
        'refused',
        `Items of '${id}' are in states that it would no longer have: ${names}. Keep those states, or move the items first.`,
      );
    }
    if (!states[0]) return;
    if ((await this.countInBranches(context, id)) > 0) {
      throw new Refusal(
        'refused',
        `Work is not branched, and an unmerged branch changes nodes of '${id}'. Merge it, or take those changes back, first.`,
      );
    }
    await db.rows(
      `UPDATE kb_nodes SET state = $3 WHERE workspace_id = $1 AND kind = $2 AND branch = '${MAIN}' AND state IS NULL`,
      [actor.workspace.id, id, states[0].id],
    );
  }

  private async countInBranches({ db, actor }: Context, kind: string): Promise<number> {
    const { nodes } = await db.one<{ nodes: number }>(
      `SELECT count(*) AS nodes FROM kb_nodes n JOIN kb_branches b ON b.workspace_id = $1 AND b.id = n.branch
       WHERE n.workspace_id = $1 AND n.kind = $2 AND b.status = 'open' AND NOT n.deleted`,
      [actor.workspace.id, kind],
    );
    return nodes;
  }
}

export async function storeTypes(db: Db, workspaceId: string, types: readonly NodeType[]): Promise<void> {
  await db.rows(
    `INSERT INTO kb_types (workspace_id, ${COLUMNS}) SELECT $1, ${COLUMNS} FROM jsonb_populate_recordset(null::kb_types, $2)
     ON CONFLICT (workspace_id, id) DO UPDATE SET (${COLUMNS}) = (${COLUMNS.replaceAll(/\w+/g, 'excluded.$&')})`,
    [workspaceId, JSON.stringify(types.map((type) => ({ ...type, parent_type: type.parentType })))],
  );
}
