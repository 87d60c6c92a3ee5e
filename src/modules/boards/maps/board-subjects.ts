import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Subjects } from '../../items/index.js';
import { READ_MAP } from '../permissions.js';
import { BoardAccess } from './board-access.js';

/** Whoever may read a whole map may see its events. */
@Injectable()
export class BoardSubjects implements OnModuleInit {
  constructor(
    private readonly access: BoardAccess,
    private readonly subjects: Subjects,
  ) {}

  onModuleInit(): void {
    this.subjects.register('board', {
      permission: READ_MAP,
      visible: async (context, ids) => (await this.access.visible(context, ids)).map((board) => board.id),
    });
  }
}
