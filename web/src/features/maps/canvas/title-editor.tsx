import { useLayoutEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import styles from './canvas.module.css';
import { frameOf } from './model';
import { useEditor, type Draft, type Next } from './use-editor';

const MAX_TITLE = 500;

/** Lies over its block and not inside it, so that it outlasts whatever happens to the block meanwhile. */
export function TitleEditor({
  draft: { block, isNew, firstKey },
  onLeave,
}: {
  draft: Draft;
  onLeave(): void;
}): ReactNode {
  const { scene, edits, finish } = useEditor();
  const field = useRef<HTMLTextAreaElement>(null);
  const isLeaving = useRef(false);
  const figure = scene.get(edits.current(block.id));
  const { x, y, width, height } = figure ?? frameOf(block);
  const typed = (): string => field.current!.value.replaceAll(/\s+/g, ' ').trim();

  useLayoutEffect(() => {
    const element = field.current!;
    element.focus({ preventScroll: true });
    element.setSelectionRange(element.value.length, element.value.length);
  }, []);

  function end(title: string, next?: Next): void {
    // An empty new block may stay open. Otherwise the canvas takes the focus at once, so that no key is lost.
    if (title || !isNew || !next) {
      isLeaving.current = true;
      onLeave();
    }
    finish(title, next);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Enter') end(typed(), isNew ? 'sibling' : undefined);
    else if (event.key === 'Tab') end(typed(), event.shiftKey ? 'uncle' : 'child');
    else if (event.key === 'Escape') end(isNew ? typed() : '');
    else return;
    event.preventDefault();
  }

  return (
    <div className={`${styles.editor} nopan`} style={{ left: x, top: y }}>
      <textarea
        ref={field}
        aria-label="Block title"
        rows={1}
        maxLength={MAX_TITLE}
        defaultValue={firstKey ?? block.title}
        style={{ minWidth: width, minHeight: height }}
        onKeyDown={onKeyDown}
        onBlur={() => isLeaving.current || !document.hasFocus() || finish(typed())}
      />
      {!figure && <p role="status">This block was deleted. Enter adds it again.</p>}
      {figure && figure.block.title !== block.title && (
        <p role="status">Someone changed this to “{figure.block.title}”. Enter replaces that, Escape keeps it.</p>
      )}
    </div>
  );
}
