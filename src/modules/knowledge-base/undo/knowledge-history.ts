import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Context } from '../../../core/index.js';
import { HistoryDomains, idsOfKind } from '../../history/index.js';
import type { HistoryDomain, ItemLabel, Plan, TableRules } from '../../history/index.js';
import { lockKnowledge } from '../lock.js';
import { keyOf, MAIN, parseKey } from '../names.js';
import { READ_KNOWLEDGE, WRITE_KNOWLEDGE } from '../permissions.js';
import { BranchUndo } from './branch-undo.js';
import { KnowledgeUndo } from './knowledge-undo.js';
import { reconcileNode } from './reconcile-node.js';

const TABLES: Record<string, TableRules> = {
  kb_sources: { noun: 'source' },
  kb_personas: { noun: 'persona', secondary: ['position'] },
  kb_types: { noun: 'type' },
  kb_branches: { noun: 'branch', unrecorded: ['announced_conflicts'], secondary: ['closed_at'] },
  kb_commits: { noun: 'commit' },
  kb_nodes: {
    noun: 'node',
    fields: { title: 'title', content: 'content', state: 'state' },
    unrecorded: ['search_text'],
    secondary: ['details'],
    reconcile: reconcileNode,
  },
  kb_links: { noun: 'link', secondary: ['details'] },
  kb_moves: { noun: 'move' },
};

/** Knowledge, as history sees it. */
@Injectable()
export class KnowledgeHistory implements HistoryDomain, OnModuleInit {
  readonly tables = TABLES;
  readonly permissions = { read: READ_KNOWLEDGE, write: WRITE_KNOWLEDGE };

  constructor(
    private readonly domains: HistoryDomains,
    private readonly undo: KnowledgeUndo,
    private readonly branches: BranchUndo,
  ) {}

  onModuleInit(): void {
    this.domains.register(this);
  }

  async scopes(): Promise<string[]> {
    return ['knowledge'];
  }

  async identify(_context: Context, name: string): Promise<string | undefined> {
    if (name.includes('/')) return `node:${keyOf(parseKey(name, 'item'))}`;
    return /^(branch|type|persona|source):./.test(name) ? name : undefined;
  }

  /** A node goes by its title on main, or else in a branch, or else when it was deleted. */
  label({ db, actor }: Context, items: readonly string[]): Promise<ItemLabel[]> {
    return db.rows(
      `SELECT 'node:' || wanted AS stored, wanted AS item, coalesce(
         (SELECT title FROM kb_nodes WHERE workspace_id = $1 AND key = wanted ORDER BY branch <> '${MAIN}' LIMIT 1),
         deleted_row('kb_nodes', jsonb_build_object('workspace_id', $1::uuid, 'key', wanted, 'branch', '${MAIN}')) ->> 'title',
         wanted
       ) AS title FROM unnest($2::text[]) wanted`,
      [actor.workspace.id, idsOfKind('node', items)],
    );
  }

  admit(context: Context): Promise<void> {
    return lockKnowledge(context);
  }

  revert(context: Context, plan: Plan): Promise<void> {
    return this.undo.revert(context, plan);
  }

  async verify(context: Context, plan: Plan): Promise<void> {
    await this.branches.requireWorkFinished(context, plan);
    await this.branches.tellWork(context, plan);
  }
}
