import { createContext, useContext, useEffect, useMemo, useState, useSyncExternalStore } from 'react';
import { useViewer } from '~/app/viewer';
import { useTheme } from '~/ui';
import { Edits } from './edits';
import { roomFor, type Drop } from './geometry';
import type { Point } from './layout';
import { ancestorsOf, newBlock, siblingsOf, unsavedId, withBlock, type Block, type Board } from './model';
import type { OutboxState } from './outbox';
import { sceneOf, type Figure, type Scene } from './scene';
import { useSelection, type Selection } from './use-selection';

/** A title that is being typed. A new block is written only once it has one. */
export interface Draft {
  block: Block;
  isNew: boolean;
  after?: string;
  /** The key that began it, which replaces the title. */
  firstKey?: string;
}

export type Next = 'sibling' | 'child' | 'uncle';

export interface Editor {
  board: Board;
  scene: Scene;
  edits: Edits;
  canEdit: boolean;
  stuck: OutboxState['stuck'];
  selected?: Figure;
  follow: Selection['follow'];
  draft?: Draft;
  select(id?: string, how?: 'centre' | 'reveal'): void;
  toggle(id: string): void;
  rename(figure: Figure, firstKey?: string): void;
  addTop(at?: Point): void;
  addNext(from: Figure, next: Next): void;
  finish(title: string, next?: Next): void;
  remove(figure: Figure): void;
  drop(figure: Figure, drop: Drop): void;
}

export const EditorContext = createContext<Editor | undefined>(undefined);
export const useEditor = (): Editor => useContext(EditorContext)!;

/** The map as the person sees it, with their unsent edits, and what they can do to it. */
export function useNewEditor(saved: Board): Editor {
  const viewer = useViewer();
  const { isDark } = useTheme();
  const [edits] = useState(() => new Edits(saved.id, viewer.userId));
  const { writes, stuck } = useSyncExternalStore(edits.outbox.subscribe, edits.outbox.snapshot);
  const [{ id: selectedId, follow }, setSelection] = useSelection(edits.current);
  const [collapsed, setCollapsed] = useCollapsed(saved.id);
  const [draft, setDraft] = useState<Draft>();
  useWarningOnLeaving(writes.length > 0);

  const board = useMemo(() => {
    const foreseen = writes.reduce((shown, write) => write.foresee?.(shown) ?? shown, saved);
    if (!draft?.isNew) return foreseen;
    return withBlock(
      foreseen,
      { ...draft.block, parentId: edits.current(draft.block.parentId) },
      edits.current(draft.after),
    );
  }, [saved, writes, draft, edits]);
  const scene = useMemo(
    () => sceneOf(board, { collapsed, isDark, isAhead: board !== saved }),
    [board, saved, collapsed, isDark],
  );

  const selected = scene.get(selectedId ?? '');
  const folds = selectedId && !selected ? ancestorsOf(board, selectedId).filter((id) => collapsed.has(id)) : [];
  if (folds.length > 0) setCollapsed(new Set([...collapsed].filter((id) => !folds.includes(id))));

  const select: Editor['select'] = (id, how) => setSelection({ id, follow: how && { how } });

  function begin(parent?: Figure, elder?: Figure, at?: Point): void {
    const room = at ?? roomFor(scene, parent, elder ?? parent?.children.at(-1), board.shape);
    const block = newBlock(unsavedId(), parent?.id ?? null, '', room);
    setDraft({ block, isNew: true, after: elder?.id });
    select(block.id, 'reveal');
  }

  /** A top-level block is a map's subject, so what follows it goes under it. */
  function addNext(from: Figure, next: Next): void {
    if (next === 'uncle') addNext(from.parent?.parent ? from.parent : from, 'sibling');
    else if (next === 'child' || !from.parent) begin(from);
    else begin(from.parent, from);
  }

  function finish(title: string, next?: Next): void {
    if (!draft) return;
    const figure = scene.get(edits.current(draft.block.id));
    if (draft.isNew && !title) return leaveEmpty(draft, next);
    setDraft(undefined);
    if (draft.isNew)
      edits.add(
        board,
        newBlock(draft.block.id, figure?.parent?.id ?? null, title, figure ?? { x: 0, y: 0 }),
        draft.after,
      );
    else if (title && title !== draft.block.title) retitle(draft.block, title, figure);
    if (next && figure) addNext(figure, next);
  }

  /** If the block was deleted meanwhile, what was typed becomes a new one. */
  function retitle({ id, parentId, positionX: x, positionY: y }: Block, title: string, figure?: Figure): void {
    const block = figure?.block ?? board.blocks.find((each) => each.id === edits.current(id));
    if (block) edits.rename(block, title);
    else edits.add(board, newBlock(unsavedId(), scene.has(parentId ?? '') ? parentId : null, title, { x, y }));
  }

  /** Tab and Shift-Tab move an empty block in and out, as in an outline. Enter leaves it open, so pressing it twice does no harm. */
  function leaveEmpty({ block, after }: Draft, next?: Next): void {
    const [elder, parent] = [after, block.parentId].map((id) => scene.get(edits.current(id) ?? ''));
    if (next === 'child' && elder) begin(elder);
    if (next === 'uncle' && parent?.parent) begin(parent.parent, parent);
    if (next) return;
    setDraft(undefined);
    select((elder ?? parent)?.id);
  }

  return {
    board,
    scene,
    edits,
    stuck,
    selected,
    follow,
    draft,
    select,
    addNext,
    finish,
    canEdit: viewer.canEdit && saved.role !== 'viewer',
    addTop: (at) => begin(undefined, undefined, at),
    rename({ id, block }, firstKey) {
      setDraft({ block, isNew: false, firstKey });
      select(id, 'reveal');
    },
    toggle(id) {
      const next = new Set(collapsed);
      if (!next.delete(id)) next.add(id);
      setCollapsed(next);
      select(id, 'reveal');
    },
    remove({ id, parent }) {
      const siblings = parent?.children ?? [];
      const index = siblings.findIndex((sibling) => sibling.id === id);
      edits.remove(board, id);
      select((siblings[index - 1] ?? siblings[index + 1] ?? parent)?.id);
    },
    drop({ id, parent }, { target, place }) {
      const parentId = place === 'under' ? target.id : (target.parent?.id ?? null);
      if (parentId && parentId !== parent?.id) edits.rehang(id, parentId);
      select(id, 'reveal');
      if (place === 'under') return;
      const others = siblingsOf(board, parentId).filter((sibling) => sibling !== id);
      edits.order(others.toSpliced(others.indexOf(target.id) + (place === 'after' ? 1 : 0), 0, id));
    },
  };
}

/** Folding is each reader's own, so it is kept in the browser. */
function useCollapsed(boardId: string): [ReadonlySet<string>, (ids: ReadonlySet<string>) => void] {
  const storedAs = `throughline.collapsed.${boardId}`;
  const [ids, setIds] = useState<ReadonlySet<string>>(() => new Set(localStorage.getItem(storedAs)?.split(' ')));
  useEffect(
    () => (ids.size > 0 ? localStorage.setItem(storedAs, [...ids].join(' ')) : localStorage.removeItem(storedAs)),
    [storedAs, ids],
  );
  return [ids, setIds];
}

function useWarningOnLeaving(hasUnsent: boolean): void {
  useEffect(() => {
    const listening = new AbortController();
    if (hasUnsent) addEventListener('beforeunload', (event) => event.preventDefault(), listening);
    return () => listening.abort();
  }, [hasUnsent]);
}
