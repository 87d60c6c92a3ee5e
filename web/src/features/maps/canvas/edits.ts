import { keyOf, queries, request, type Schema } from '~/api';
import { attempt, toast } from '~/ui';
import * as api from './canvas.generated';
import type { Point } from './layout';
import {
  ancestorsOf,
  branchOf,
  isUnsaved,
  siblingsOf,
  withBlock,
  withOrder,
  withPatch,
  type Block,
  type Board,
} from './model';
import { Outbox, type Write } from './outbox';
import { EMBEDDED_PICTURE, thumbnailOf } from './picture';
import { Undo } from './undo';

const PLACED_AT_ONCE = 100;

/** Everything that the canvas writes. Where a method takes a `board`, it is the one on screen. */
export class Edits {
  readonly outbox: Outbox;
  readonly undo: Undo;
  private readonly savedIds = new Map<string, string>();
  /** What our own writes have raised each block's version to, which the screen may not show yet. */
  private readonly versions = new Map<string, number>();
  private readonly queryKey: unknown[];

  constructor(
    private readonly boardId: string,
    userId: string,
  ) {
    this.queryKey = keyOf(api.CanvasDocument, { id: boardId });
    this.outbox = new Outbox(
      () => queries.invalidateQueries({ queryKey: this.queryKey }),
      (error) => void attempt(Promise.reject(error)),
    );
    this.undo = new Undo(boardId, userId, this.outbox);
  }

  /** The id that a block has by now. */
  readonly current = <Id extends string | null | undefined>(id: Id): Id => (this.savedIds.get(id ?? '') as Id) ?? id;

  add(board: Board, block: Block, after?: string): void {
    const position =
      board.keepsArranged && block.parentId ? {} : { positionX: block.positionX, positionY: block.positionY };
    const write: Write = {
      typed: block.title,
      foresee: (shown) => {
        const id = this.current(block.id);
        const saved = shown.blocks.find((each) => each.id === id);
        return withBlock(shown, saved ?? { ...block, id, parentId: this.current(block.parentId) }, this.current(after));
      },
      send: async (isRetry) => {
        const parent = this.current(block.parentId);
        const isOrphan = !parent || isUnsaved(parent) || (isRetry && !this.isOnServer(parent));
        const node = { ref: 'block', title: block.title, parent: isOrphan ? null : parent, ...position };
        const { applyMap } = await request(api.AddBlockDocument, { id: this.boardId, node });
        this.savedIds.set(block.id, (applyMap.nodes as { block: string }).block);
      },
    };
    const siblings = siblingsOf(board, this.current(block.parentId)).filter((id) => id !== block.id);
    const younger = after ? siblings.slice(siblings.indexOf(this.current(after)) + 1) : [];
    if (younger.length === 0) return this.outbox.add(write);
    this.undo.asOneStep(() => {
      this.outbox.add(write);
      // Ordering lays the whole map out. Where blocks are placed by hand, sending a position sets the order instead.
      if (board.keepsArranged) this.order([block.id, ...younger]);
      else this.patch(block.id, position);
    });
  }

  rename({ id, version }: Block, title: string): void {
    this.outbox.add({
      typed: title,
      foresee: (shown) => withPatch(shown, this.current(id), { title }),
      send: (isRetry) => {
        const seen = Math.max(version, this.versions.get(this.current(id)) ?? 0);
        return this.sendPatch(id, { title }, isRetry || seen === 0 ? null : seen);
      },
    });
  }

  patch(id: string, patch: Partial<Block>): void {
    this.outbox.add({
      foresee: (shown) => withPatch(shown, this.current(id), patch),
      send: () => this.sendPatch(id, patch),
    });
  }

  /** Makes it a picture block. The picture goes into its notes, in the place of the one they hold. */
  setPicture(id: string, file: File): void {
    this.outbox.add({
      send: async () => {
        const picture = await thumbnailOf(file);
        const { content } = (await request(api.BlockBodyDocument, { id: this.current(id) })).block;
        const notes = EMBEDDED_PICTURE.test(content)
          ? content.replace(EMBEDDED_PICTURE, picture)
          : `${content}\n\n![Picture](${picture})`.replace(/^\n+/, '');
        await this.sendPatch(id, { blockVariant: 'image', linkedBoardId: null, content: notes });
      },
    });
  }

  rehang(id: string, parentId: string): void {
    this.outbox.add({
      foresee: (shown) => {
        const block = shown.blocks.find((each) => each.id === this.current(id));
        if (!block || ancestorsOf(shown, this.current(parentId)).includes(block.id)) return shown;
        return withBlock(shown, { ...block, parentId: this.current(parentId) });
      },
      send: () => this.sendPatch(id, { parentId: this.current(parentId) }),
    });
  }

  order(siblings: string[]): void {
    this.outbox.add({
      foresee: (shown) => withOrder(shown, siblings.map(this.current)),
      send: () =>
        request(api.ArrangeDocument, {
          id: this.boardId,
          siblingOrder: [siblings.map(this.current).filter((id) => !isUnsaved(id))],
        }),
    });
  }

  /** Moves a block, and its branch with it. */
  shift(board: Board, id: string, by: Point): void {
    const moves = branchOf(board, id).map((block) => ({
      id: block.id,
      patch: { positionX: Math.round(block.positionX + by.x), positionY: Math.round(block.positionY + by.y) },
    }));
    const items = (): typeof moves => moves.map((move) => ({ ...move, id: this.current(move.id) }));
    this.outbox.add({
      foresee: (shown) => {
        const patches = new Map(items().map((item) => [item.id, item.patch]));
        return { ...shown, blocks: shown.blocks.map((block) => ({ ...block, ...patches.get(block.id) })) };
      },
      send: async () => {
        for (const rest = items(); rest.length > 0;) {
          const { updateBlocks } = await request(api.PlaceBlocksDocument, {
            id: this.boardId,
            items: rest.splice(0, PLACED_AT_ONCE),
          });
          for (const block of updateBlocks.updated) this.versions.set(block.id, block.version);
        }
      },
    });
  }

  /** Deletes a block with its branch, leaves first so that none is left top-level on the way. */
  remove(board: Board, id: string): void {
    const branch = branchOf(board, id);
    const rest = branch.length > 1 ? ` and ${branch.length - 1} under it` : '';
    this.addWithUndo(`Deleted “${branch[0]!.title}”${rest}`, {
      foresee: (shown) => {
        const gone = new Set(branch.map((block) => this.current(block.id)));
        return { ...shown, blocks: shown.blocks.filter((block) => !gone.has(block.id)) };
      },
      send: async () => {
        for (const block of branch.toReversed()) await request(api.RemoveBlockDocument, { id: this.current(block.id) });
      },
    });
  }

  link(source: string, target: string): void {
    this.outbox.add({
      send: () => request(api.AddLinkDocument, { source: this.current(source), target: this.current(target) }),
    });
  }

  unlink(id: string): void {
    this.addWithUndo('Deleted the link', {
      foresee: (shown) => ({ ...shown, edges: shown.edges.filter((link) => link.id !== id) }),
      send: () => request(api.RemoveLinkDocument, { id }),
    });
  }

  private addWithUndo(message: string, write: Write): void {
    const step = this.undo.asOneStep(() => this.outbox.add(write));
    toast(message, { label: 'Undo', run: () => this.undo.step(step) });
  }

  private async sendPatch(id: string, patch: Schema.BlockPatchInput, version: number | null = null): Promise<void> {
    const { updateBlock } = await request(api.PatchBlockDocument, { id: this.current(id), version, patch });
    this.versions.set(this.current(id), updateBlock.version);
  }

  private isOnServer(id: string): boolean {
    return (
      queries.getQueryData<api.CanvasQuery>(this.queryKey)?.board?.blocks.some((block) => block.id === id) ?? false
    );
  }
}
