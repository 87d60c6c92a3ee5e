import { randomUUID } from 'node:crypto';
import type { EdgeEntity } from './edge.entity.js';
import type { EdgePatch } from './edges.dto.js';

/** Returns a link with a new id. It is solid unless `fields` says otherwise. */
export function newLink(boardId: string, source: string, target: string, fields: EdgePatch = {}): EdgeEntity {
  const { kind = 'default', label = null, color = null, direction = null, weight = null } = fields;
  return { id: randomUUID(), boardId, source, target, kind, label, color, direction, weight };
}
