import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import {
  expectVersion,
  keptForPeople,
  leavesDecisionsToPeople,
  Refusal,
  UnreadEdit,
  type Context,
} from '../../core/index.js';
import { followOwnChanges, Readings } from '../readings/index.js';
import type { Definitions, Versioned } from './definitions.js';
import { DeletedDefinitionEntity } from './deleted-definition.entity.js';

/** What a write is based on: the version that it names, or else the one that its caller last read. An undo has neither. */
export type Basis = { version?: number } | 'undo';

type Named = { id: string };

/** Every call that changes a flow or an orchestration does it here. The caller holds the knowledge lock. */
@Injectable()
export class DefinitionWriter {
  constructor(private readonly readings: Readings) {}

  async save<Definition extends Named>(
    context: Context,
    store: Definitions<Definition>,
    sent: Definition,
    basis: Basis,
  ): Promise<void> {
    requireAllowed(context, store.noun);
    const { id } = sent;
    const workspaceId = context.actor.workspace.id;
    const current = await store.find(context, id);
    const definition = asStored(sent);
    if (current && basis !== 'undo') expectVersion(`The ${store.kind} ${id}`, current.version, basis.version);
    if (current && isDeepStrictEqual(asStored(current), definition)) return;
    if (current) await this.requireRead(context, store, current, basis);
    const last = current?.version ?? (await versionAtDeletion(context, store, id, basis));
    const row = { workspaceId, id, definition, version: last + 1, updatedAt: new Date().toISOString() };
    await context.db.table(store.entity).insertMany([row], 'replace');
    const { item, values } = store.copyOf(row);
    if (basis === 'undo') await followOwnChanges(context, [{ item, from: { version: last }, to: values }]);
    else await this.readings.wrote(context, [store.copyOf(row)]);
  }

  async remove<Definition extends Named>(
    context: Context,
    store: Definitions<Definition>,
    id: string,
    basis: Basis,
  ): Promise<void> {
    requireAllowed(context, store.noun);
    const { db, actor } = context;
    const current = await store.get(context, id);
    if (basis !== 'undo') expectVersion(`The ${store.kind} ${id}`, current.version, basis.version);
    await this.requireRead(context, store, current, basis);
    await db.table(store.entity).delete({ workspaceId: actor.workspace.id, id });
    const deleted = { workspaceId: actor.workspace.id, item: store.itemOf(id), version: current.version };
    await db.table(DeletedDefinitionEntity).insertMany([deleted], 'replace');
  }

  private async requireRead<Definition extends Named>(
    context: Context,
    store: Definitions<Definition>,
    current: Versioned<Definition>,
    basis: Basis,
  ): Promise<void> {
    if (basis === 'undo' || basis.version !== undefined) return;
    const copy = store.copyOf(current);
    const seen = (await this.readings.lastRead(context, [copy.item])).get(copy.item);
    if (seen === undefined || seen.version === current.version) return;
    throw new UnreadEdit(
      `Someone else changed the ${store.kind} ${current.id} since you read it. Nothing was written. Make your change to the current version, and send it again.`,
      { ...copy, values: { ...current } },
    );
  }
}

function requireAllowed({ actor }: Context, noun: string): void {
  if (leavesDecisionsToPeople(actor))
    throw keptForPeople(
      `add, change or delete ${noun}`,
      'Ask one to do it, and give them the definition that you propose.',
    );
}

/** Returns it as JSON holds it, without the version, which has a column of its own. */
function asStored<Definition>(definition: Definition): Definition {
  return JSON.parse(JSON.stringify({ ...definition, version: undefined }));
}

/** Returns 0 for an id that was never used. The copy of a definition may take such an id, whatever version came with it. */
async function versionAtDeletion<Definition extends Named>(
  { db, actor }: Context,
  store: Definitions<Definition>,
  id: string,
  basis: Basis,
): Promise<number> {
  const where = { workspaceId: actor.workspace.id, item: store.itemOf(id) };
  const deleted = await db.table(DeletedDefinitionEntity).findOneBy(where);
  if (!deleted || basis === 'undo' || !basis.version) return deleted?.version ?? 0;
  const message = `The ${store.kind} ${id} was deleted. To add it anew, leave \`version\` out.`;
  throw new Refusal('conflict', message, { currentVersion: 0 });
}
