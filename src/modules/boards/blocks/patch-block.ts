import { count, expectVersion, given, isEmpty, Refusal } from '../../../core/index.js';
import { MAX_BODY_LENGTH } from '../limits.js';
import { withSize, type BlockRow } from './block-row.js';
import type { BlockPatch } from './blocks.dto.js';

const EMPTY_PATCH =
  '`patch` is empty: null and "" count as left out, unless the field can be cleared. Send a field to change. To detach a block from its parent, delete its solid link.';

/** Returns the block as the patch leaves it, with the size that its text then needs. */
export function patchBlock(block: BlockRow, patch: BlockPatch, version: number | undefined): BlockRow {
  expectVersion(`The block ${block.id}`, block.version, version);
  if (isEmpty(given(patch))) throw new Refusal('invalid', EMPTY_PATCH);
  const { appendContent, width, height, ...fields } = patch;
  const patched = { ...block, ...given({ ...fields, chosenWidth: width, chosenHeight: height }) };
  if (appendContent !== undefined) patched.content = append(block.content, patch);
  return withSize(patched);
}

function append(body: string, { content, appendContent = '' }: BlockPatch): string {
  if (content !== undefined) {
    throw new Refusal(
      'invalid',
      'Send `patch.content` to replace the body or `patch.appendContent` to add to it, not both.',
    );
  }
  if (body.length + appendContent.length <= MAX_BODY_LENGTH) return body + appendContent;
  const limit = count(MAX_BODY_LENGTH, 'character');
  throw new Refusal('refused', `\`patch.appendContent\` would take the body past ${limit}. Continue in a new block.`);
}
