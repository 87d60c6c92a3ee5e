import { Injectable } from '@nestjs/common';
import { Extends, type Context } from '../../../core/index.js';
import { HistoryDomain, idsOfKind, recorded } from '../../history/index.js';
import type { Entry, ItemLabel, Plan } from '../../history/index.js';
import { ActivityEntity } from '../activity/activity.entity.js';
import { AreaEntity } from '../areas/area.entity.js';
import { SliceEntity } from '../cards/slice.entity.js';
import { ImportedCardEntity } from '../importing/imported-card.entity.js';
import { READ_CARDS, WRITE_CARDS } from '../permissions.js';
import { lockArrangement } from '../ranking.js';
import { parseSliceName } from '../refs/refs.js';
import { CardUndo } from './card-undo.js';

const CARDS = 'cards';

const TABLES = [
  recorded(AreaEntity, {
    noun: 'area',
    place: { items: ['area:{id}'], scopes: [CARDS] },
    fields: { name: 'name', foldedName: 'name', description: 'description' },
    secondary: ['rank'],
  }),
  recorded(SliceEntity, {
    noun: 'card',
    place: { items: ['slice:{id}'], scopes: [CARDS] },
    fields: {
      title: 'title',
      spec: 'spec',
      constraints: 'constraints',
      doneWhen: 'done-when',
      evidence: 'evidence',
      verifiedAt: 'evidence',
      status: 'status',
      tags: 'tags',
      assigneeId: 'assignee',
      areaId: 'area',
    },
    unrecorded: ['lane', 'stage'],
    secondary: ['rank', 'closedAt', 'evidenceOutdated'],
  }),
  recorded(ActivityEntity, {
    noun: 'activity',
    place: { items: ['slice:{sliceId}'], scopes: [CARDS], effect: 'touched' },
    permanent: true,
  }),
  recorded(ImportedCardEntity, { noun: 'import record', place: null }),
];

/** Cards and areas, as history sees them. */
@Injectable()
@Extends(HistoryDomain)
export class CardHistory implements HistoryDomain {
  readonly tables = TABLES;
  readonly permissions = { read: READ_CARDS, write: WRITE_CARDS };

  constructor(private readonly undo: CardUndo) {}

  async scopes(): Promise<string[]> {
    return [CARDS];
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

  lockForUndo(context: Context): Promise<void> {
    return lockArrangement(context);
  }

  revert(context: Context, plan: Plan): Promise<void> {
    return this.undo.revert(context, plan);
  }

  verify(context: Context, plan: Plan): Promise<void> {
    return this.undo.requireNoBlockersLeft(context, plan);
  }
}
