import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Context } from '../../../core/index.js';
import { HistoryDomains, idsOfKind } from '../../history/index.js';
import type { Entry, HistoryDomain, ItemLabel, Plan, TableRules } from '../../history/index.js';
import { READ_CARDS, WRITE_CARDS } from '../permissions.js';
import { lockArrangement } from '../ranking.js';
import { parseSliceName } from '../refs/refs.js';
import { CardUndo } from './card-undo.js';

const TABLES: Record<string, TableRules> = {
  areas: {
    noun: 'area',
    fields: { name: 'name', folded_name: 'name', description: 'description' },
    secondary: ['rank'],
  },
  slices: {
    noun: 'card',
    fields: {
      title: 'title',
      spec: 'spec',
      constraints: 'constraints',
      done_when: 'done-when',
      evidence: 'evidence',
      verified_at: 'evidence',
      status: 'status',
      tags: 'tags',
      assignee_id: 'assignee',
      area_id: 'area',
    },
    unrecorded: ['lane', 'stage'],
    secondary: ['rank', 'closed_at', 'evidence_outdated'],
  },
  slice_activity: { noun: 'activity', permanent: true },
  imported_cards: { noun: 'import record' },
};

/** Cards and areas, as history sees them. */
@Injectable()
export class CardHistory implements HistoryDomain, OnModuleInit {
  readonly tables = TABLES;
  readonly permissions = { read: READ_CARDS, write: WRITE_CARDS };

  constructor(
    private readonly domains: HistoryDomains,
    private readonly undo: CardUndo,
  ) {}

  onModuleInit(): void {
    this.domains.register(this);
  }

  async scopes(): Promise<string[]> {
    return ['cards'];
  }

  async identify({ db, actor }: Context, name: string): Promise<string | undefined> {
    if (/^area:\d+$/.test(name)) return name;
    const parsed = parseSliceName(name);
    if (!parsed) return undefined;
    if ('id' in parsed) return `slice:${parsed.id}`;
    const card = await db.first<{ id: string }>(
      `SELECT card.id FROM card_keys, (
         SELECT id::text FROM slices WHERE workspace_id = $1 AND number = $3::bigint
         UNION ALL SELECT row_key ->> 'id' FROM change_entries
         WHERE table_name = 'slices' AND after IS NULL AND before ->> 'number' = $3::text AND before ->> 'workspace_id' = $1::text
       ) card WHERE workspace_id = $1 AND $2 = ANY(former_keys || key) LIMIT 1`,
      [actor.workspace.id, parsed.key, Math.min(parsed.number, Number.MAX_SAFE_INTEGER)],
    );
    return `slice:${card?.id ?? name}`;
  }

  label({ db, actor }: Context, items: readonly string[]): Promise<ItemLabel[]> {
    const known = (table: string, column: string): string => `coalesce(
      (SELECT ${column}::text FROM ${table} WHERE id = wanted), deleted_row('${table}', jsonb_build_object('id', wanted)) ->> '${column}', '')`;
    return db.rows(
      `SELECT 'slice:' || wanted AS stored, key || '-' || ${known('slices', 'number')} AS item, ${known('slices', 'title')} AS title
       FROM card_keys, unnest($2::int[]) wanted WHERE workspace_id = $1
       UNION ALL SELECT 'area:' || wanted, 'area:' || wanted, ${known('areas', 'name')} FROM unnest($3::int[]) wanted`,
      [actor.workspace.id, idsOfKind('slice', items), idsOfKind('area', items)],
    );
  }

  incidental(entries: readonly Entry[]): Entry[] {
    return entries.filter(({ table }) => table === 'imported_cards');
  }

  admit(context: Context): Promise<void> {
    return lockArrangement(context);
  }

  revert(context: Context, plan: Plan): Promise<void> {
    return this.undo.revert(context, plan);
  }

  verify(context: Context, plan: Plan): Promise<void> {
    return this.undo.requireNoBlockersLeft(context, plan);
  }
}
