import { generateKeyBetween } from 'fractional-indexing';
import type { Context } from '../../../core/index.js';
import { foldName, freeSlug, slugOf } from '../areas/area-names.js';
import { UNFILED } from '../cards/slice-rows.js';

interface KnownArea {
  id: number;
  foldedName: string;
  slug: string;
  rank: string;
  archived: boolean;
}

/** The workspace's areas, and the end of each, for as long as an import holds the arrangement lock. */
export class Filing {
  private readonly areas: Map<string, KnownArea>;
  private readonly slugs: Set<string>;
  private lastAreaRank: string | null;

  private constructor(
    private readonly context: Context,
    areas: KnownArea[],
    private readonly lastRanks: Map<number, string | null>,
  ) {
    this.areas = new Map(areas.map((area) => [area.foldedName, area]));
    this.slugs = new Set(areas.map(({ slug }) => slug));
    this.lastAreaRank = areas.at(-1)?.rank ?? null;
  }

  static async read(context: Context): Promise<Filing> {
    const { db, actor } = context;
    const areas = await db.rows<KnownArea>(
      'SELECT id, folded_name, slug, rank, archived FROM areas WHERE workspace_id = $1 ORDER BY rank',
      [actor.workspace.id],
    );
    const ends = await db.rows<{ id: number; rank: string | null }>(
      `SELECT wanted AS id, (SELECT max(rank) FROM slices WHERE workspace_id = $1 AND lane = wanted) AS rank
       FROM unnest($2::int[]) wanted`,
      [actor.workspace.id, [UNFILED, ...areas.map(({ id }) => id)]],
    );
    return new Filing(context, areas, new Map(ends.map(({ id, rank }) => [id, rank])));
  }

  isArchived(name: string): boolean {
    return this.areas.get(foldName(name))?.archived ?? false;
  }

  /** Answers how many it had to make. */
  async provide(names: readonly string[]): Promise<number> {
    const missing = new Map<string, object>();
    for (const name of names) {
      const foldedName = foldName(name);
      if (this.areas.has(foldedName) || missing.has(foldedName)) continue;
      const slug = freeSlug(slugOf(name), this.slugs);
      this.slugs.add(slug);
      this.lastAreaRank = generateKeyBetween(this.lastAreaRank, null);
      missing.set(foldedName, { name, folded_name: foldedName, slug, rank: this.lastAreaRank });
    }
    if (missing.size === 0) return 0;
    const made = await this.context.db.rows<KnownArea>(
      `INSERT INTO areas (workspace_id, name, folded_name, slug, rank)
       SELECT $1, name, folded_name, slug, rank FROM json_populate_recordset(null::areas, $2)
       RETURNING id, folded_name, slug, rank, archived`,
      [this.context.actor.workspace.id, JSON.stringify([...missing.values()])],
    );
    for (const area of made) this.areas.set(area.foldedName, area);
    return made.length;
  }

  /** The place after the last card of an area that has been provided. */
  placeIn(name: string | null): { areaId: number | null; rank: string } {
    const areaId = name === null ? null : this.areas.get(foldName(name))!.id;
    const rank = generateKeyBetween(this.lastRanks.get(areaId ?? UNFILED) ?? null, null);
    this.lastRanks.set(areaId ?? UNFILED, rank);
    return { areaId, rank };
  }
}
