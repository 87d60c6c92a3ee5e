import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Context } from '../../../core/index.js';
import { HistoryDomains, idsOfKind } from '../../history/index.js';
import type { Entry, HistoryDomain, ItemLabel, Plan, Row, TableRules } from '../../history/index.js';
import { BoardAccess } from '../maps/board-access.js';
import { READ_MAP, WRITE_MAP } from '../permissions.js';
import { MapUndo } from './map-undo.js';

const NAME = /^(block|board):[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

const TABLES: Record<string, TableRules> = {
  boards: {
    noun: 'map',
    fields: { name: 'name', meta_description: 'description' },
    secondary: ['pinned', 'workspace_role'],
    // How the owner files their maps is not for those whom a map is shared with.
    conceal: ({ pinned: _pinned, parent_board_id: _parent, ...columns }) => columns,
  },
  board_members: { noun: 'share' },
  skill_boards: { noun: 'skill' },
  blocks: {
    noun: 'block',
    fields: { title: 'title', meta_description: 'description', content: 'body' },
    secondary: ['rank'],
    conceal: concealPortal,
  },
  block_frames: {
    noun: 'position',
    secondary: ['x', 'y', 'width', 'height'],
    // Automatic layout moves blocks outside history, so a position that differs is no sign of anybody's edit.
    reconcile: ({ before }, row) => ({ ...row, ...before }),
  },
  edges: { noun: 'link' },
};

/** Maps, as history sees them. Whoever may read a map may read its past; that of a deleted map is its owner's. */
@Injectable()
export class MapHistory implements HistoryDomain, OnModuleInit {
  readonly tables = TABLES;
  readonly permissions = { read: READ_MAP, write: WRITE_MAP };

  constructor(
    private readonly domains: HistoryDomains,
    private readonly access: BoardAccess,
    private readonly undo: MapUndo,
  ) {}

  onModuleInit(): void {
    this.domains.register(this);
  }

  async scopes(context: Context): Promise<string[]> {
    const deleted = await context.db.rows<{ id: string }>(
      `SELECT row_key ->> 'id' AS id FROM change_entries
       WHERE table_name = 'boards' AND after IS NULL AND before ->> 'owner_id' = $2 AND before ->> 'workspace_id' = $1`,
      [context.actor.workspace.id, context.actor.userId],
    );
    const ids = [...(await this.access.visibleIds(context, { shared: true })), ...deleted.map(({ id }) => id)];
    return ids.map((id) => `board:${id}`);
  }

  async identify(_context: Context, name: string): Promise<string | undefined> {
    return NAME.test(name) ? name.toLowerCase() : undefined;
  }

  label({ db }: Context, items: readonly string[]): Promise<ItemLabel[]> {
    const labels = (kind: string, column: string, ids: string): string => `
      SELECT '${kind}:' || wanted AS stored, '${kind}:' || wanted AS item, coalesce(
        (SELECT ${column} FROM ${kind}s WHERE id = wanted), deleted_row('${kind}s', jsonb_build_object('id', wanted)) ->> '${column}', ''
      ) AS title FROM unnest(${ids}::uuid[]) wanted`;
    return db.rows(`${labels('block', 'title', '$1')} UNION ALL ${labels('board', 'name', '$2')}`, [
      idsOfKind('block', items),
      idsOfKind('board', items),
    ]);
  }

  /** A map's shares, its skills, and the portals that lead to it from any map at all, go and come back with it. */
  incidental(entries: readonly Entry[]): Entry[] {
    const wholeMaps = new Set(
      entries
        .filter(({ table, before, after }) => table === 'boards' && !(before && after))
        .map(({ changeId, key }) => `${changeId} ${key.id}`),
    );
    return entries.filter((entry) => wholeMaps.has(`${entry.changeId} ${mapFollowedBy(entry)}`));
  }

  admit(context: Context, entries: readonly Entry[]): Promise<void> {
    return this.undo.admit(context, entries);
  }

  revert(context: Context, plan: Plan): Promise<void> {
    return this.undo.revert(context, plan);
  }
}

function mapFollowedBy({ table, key, before, after }: Entry): unknown {
  if (table === 'board_members' || table === 'skill_boards') return key.board_id;
  const isPortalOnly = table === 'blocks' && before && after && Object.keys(after).length === 1;
  return isPortalOnly ? (before.linked_board_id ?? after.linked_board_id) : undefined;
}

function concealPortal(columns: Row, scopes: ReadonlySet<string>): Row {
  const isHidden = columns.linked_board_id && !scopes.has(`board:${columns.linked_board_id}`);
  return isHidden ? { ...columns, linked_board_id: null } : columns;
}
