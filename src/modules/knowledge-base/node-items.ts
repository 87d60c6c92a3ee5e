import { Injectable } from '@nestjs/common';
import { Extends, withoutNulls, type Context } from '../../core/index.js';
import { ItemSource, type ItemEvent, type KnownItem } from '../items/index.js';
import { KNOWLEDGE_SUBJECT } from './events.js';
import { keyOf, MAIN, parseKey } from './names.js';
import { READ_KNOWLEDGE } from './permissions.js';

/** A node is the item that its key names, as main has it, or else as an open branch does. */
@Injectable()
@Extends(ItemSource)
export class NodeItems implements ItemSource {
  readonly kind = 'node';
  readonly permission = READ_KNOWLEDGE;
  readonly describe = describeNodes;

  recognises(name: string): boolean {
    return name.includes('/') && !/^cards\//i.test(name);
  }

  async refOf(_context: Context, name: string): Promise<string> {
    return keyOf(parseKey(name, 'item'));
  }

  eventAbout({ ref, branch = MAIN }: KnownItem): ItemEvent {
    return { subject: KNOWLEDGE_SUBJECT, data: { branch, keys: [ref] } };
  }
}

async function describeNodes({ db, actor }: Context, keys: string[]): Promise<KnownItem[]> {
  const nodes = await db.rows<KnownItem>(
    `SELECT DISTINCT ON (key) key AS item, 'node' AS kind, n.title, nullif(branch, '${MAIN}') AS branch, key AS ref
     FROM kb_nodes n LEFT JOIN kb_branches b ON b.workspace_id = $1 AND b.id = n.branch
     WHERE n.workspace_id = $1 AND key = ANY($2) AND NOT deleted AND (branch = '${MAIN}' OR b.status = 'open')
     ORDER BY key, b.seq NULLS FIRST`,
    [actor.workspace.id, keys],
  );
  return nodes.map((node) => withoutNulls(node));
}
