import { Injectable } from '@nestjs/common';
import { quote, Refusal, type Context } from '../../../core/index.js';
import { BoardAccess, type OpenBoard } from '../../boards/index.js';
import { RULEBOOK, type Guide } from '../guides.js';
import { ownSkillsInForce, skillsOnBoard } from '../library/skills.repository.js';
import { activeRun } from '../scenarios/runs.js';
import type { DocContents, DocIndex, DocKind, DocSection, GetDocInput, ListDocsInput } from './docs.dto.js';

/** Serves the guidance that a caller may read: the rulebook, skills in force, and a running scenario's protocol. */
@Injectable()
export class DocsService {
  constructor(private readonly access: BoardAccess) {}

  async list(context: Context, { boardId }: ListDocsInput): Promise<DocIndex> {
    const sections = await this.readable(context, boardId);
    return { sections: sections.map(({ body: _body, ...heading }) => heading) };
  }

  async get(context: Context, { section, boardId }: GetDocInput): Promise<DocContents> {
    const readable = await this.readable(context, boardId);
    const sections = [...new Set(section)].flatMap((id) => {
      // A skill and a run can share a slug, when one has been renamed or the run is the catalog's.
      const named = readable.filter((candidate) => candidate.id === id);
      if (named.length > 0) return named;
      throw new Refusal(
        'not_found',
        `\`section\` ${quote(id)} is not one that you can read here: ${readable.map((known) => known.id).join(', ')}. ` +
          'A skill shows once it is in force, and a scenario while it runs; send the `boardId` of their map.',
      );
    });
    return { sections };
  }

  private async readable(context: Context, boardId?: string): Promise<DocSection[]> {
    // A narrowed key always gets its own map, since it may not learn of skills on others.
    const id = boardId ?? context.actor.key.boardId;
    const board = id ? await this.access.read(context, { by: 'map', id, argument: 'boardId' }) : undefined;
    return [
      ...asSections('rulebook', RULEBOOK),
      ...asSections('skill', await (board ? skillsOnBoard(context.db, board.id) : ownSkillsInForce(context))),
      ...asSections('scenario', board && boardId ? await protocolOn(board) : []),
    ];
  }
}

/** A run is its owner's private interview about the whole map. */
async function protocolOn(board: OpenBoard): Promise<Guide[]> {
  const run = board.row.role === 'owner' && !board.seat && (await activeRun(board));
  return run ? [{ slug: run.slug, title: run.title, body: run.protocol }] : [];
}

function asSections(kind: DocKind, guides: readonly Guide[]): DocSection[] {
  return guides.map(({ slug, title, body }) => ({ id: slug, title, kind, body }));
}
