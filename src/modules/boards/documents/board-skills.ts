import { ExtensionPoint } from '../../../core/index.js';
import type { OpenBoard } from '../maps/open-board.js';

/** Tells a document which skills are in force on its map. */
export interface BoardSkills {
  slugsOn(board: OpenBoard): Promise<string[]>;
}

export const BoardSkills = new ExtensionPoint<BoardSkills>('BoardSkills');
