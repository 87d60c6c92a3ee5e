import { ExtensionPoint, type Context } from '../../../core/index.js';

/** What a module keeps on a map for its owner alone, which must not pass to the next owner. */
export interface OwnersRecords {
  clearFrom(context: Context, boardIds: string[]): Promise<void>;
}

export const OwnersRecords = new ExtensionPoint<OwnersRecords>('OwnersRecords');
