import type { Context } from '../../core/index.js';

/**
 * Every write to a workspace's knowledge takes this first. The rules span rows (ends of links, one parent, no cycle,
 * the fit to a type, a merge against main), and writes are short, so taking turns is both simple and cheap.
 */
export function lockKnowledge({ db, actor }: Context): Promise<void> {
  return db.lock(`knowledge:${actor.workspace.id}`);
}
