import { Injectable } from '@nestjs/common';
import { cutPage, pageSize, resumeAfter, type Context, type PageInput } from '../../../core/index.js';
import { BoardAccess } from '../../boards/index.js';
import type { AgentPage } from './roster.dto.js';
import { agentsOn } from './roster.repository.js';

@Injectable()
export class RosterService {
  constructor(private readonly access: BoardAccess) {}

  async list(context: Context, input: PageInput): Promise<AgentPage> {
    const isNarrowed = context.actor.key.boardId !== null;
    // Work cannot be delegated on someone else's map, so only a key made for that map lists who is on it.
    const boardIds = await this.access.visibleIds(context, { shared: isNarrowed });
    const [after] = resumeAfter(input, [0]);
    const found = await agentsOn(context, boardIds, after, pageSize(input) + 1);
    const { rows, cursor } = cutPage(found, input, (agent) => [agent.seq]);
    return { agents: rows.map(({ seq: _seq, ...agent }) => agent), cursor };
  }
}
