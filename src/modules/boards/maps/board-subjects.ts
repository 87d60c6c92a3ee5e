import { Injectable } from '@nestjs/common';
import { Extends, type Context } from '../../../core/index.js';
import { SubjectKind } from '../../items/index.js';
import { READ_MAP } from '../permissions.js';
import { BoardAccess } from './board-access.js';

/** Whoever may read a whole map may see its events, from when it was shared with them. */
@Injectable()
@Extends(SubjectKind)
export class BoardSubjects implements SubjectKind {
  readonly name = 'board';
  readonly permission = READ_MAP;

  constructor(private readonly access: BoardAccess) {}

  visible(context: Context, ids: string[]): Promise<Record<string, number>> {
    return this.access.pastStarts(context, ids);
  }
}
