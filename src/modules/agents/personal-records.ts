import { Injectable } from '@nestjs/common';
import { Any } from 'typeorm';
import { Extends, type Context } from '../../core/index.js';
import { OwnersRecords } from '../boards/index.js';
import { MemberGrants } from '../identity/index.js';
import { ModelChoiceEntity } from './models/model.entity.js';
import { TurnEntity } from './turns/turn.entity.js';

/** A person's provider keys, and their chats on the maps that pass to an admin, go when they leave the workspace. */
@Injectable()
@Extends(MemberGrants)
@Extends(OwnersRecords)
export class PersonalRecords implements MemberGrants, OwnersRecords {
  async withdrawFrom({ db, actor }: Context, userId: string): Promise<void> {
    await db.table(ModelChoiceEntity).delete({ workspaceId: actor.workspace.id, userId });
  }

  async clearFrom({ db }: Context, boardIds: string[]): Promise<void> {
    await db.table(TurnEntity).delete({ boardId: Any(boardIds) });
  }
}
