import { Injectable } from '@nestjs/common';
import type { OpenBoard } from '../maps/open-board.js';

type SlugSource = (board: OpenBoard) => Promise<string[]>;

/** How a document learns which skills are in force on its map, from a module that this one cannot import. */
@Injectable()
export class BoardSkills {
  private source?: SlugSource;

  /** Call it from `onModuleInit`. */
  readWith(source: SlugSource): void {
    this.source = source;
  }

  async slugsOn(board: OpenBoard): Promise<string[]> {
    return (await this.source?.(board)) ?? [];
  }
}
