import { Injectable } from '@nestjs/common';
import { Extends, type Context } from '../../../core/index.js';
import type { Ending } from '../../../platform/index.js';
import { AccessEnder } from '../../identity/index.js';
import { BoardEntity } from '../maps/board.entity.js';
import { BoardMemberEntity } from './board-member.entity.js';

/** Ends or lowers shares again after a restore. A share can be lowered only from editor to viewer. */
@Injectable()
@Extends(AccessEnder)
export class ShareEnder implements AccessEnder {
  async endAgain({ db, unrecorded }: Context, { kind, itemId, userId, role }: Ending): Promise<void> {
    const [shares, boards] = [db.table(BoardMemberEntity), db.table(BoardEntity)];
    if (kind === 'share') {
      const share = { boardId: itemId!, userId: userId! };
      await unrecorded<unknown>(() => (role ? shares.update(share, { role: 'viewer' }) : shares.delete(share)));
    }
    if (kind === 'workspace share') {
      const where = { id: itemId!, ...(role && { workspaceRole: 'editor' as const }) };
      await unrecorded(() => boards.update(where, { workspaceRole: role && 'viewer' }));
    }
  }
}
