import { ReactFlow, ViewportPortal, type ReactFlowProps } from '@xyflow/react';
import '@xyflow/react/dist/base.css';
import { Network } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { Button, Empty, Notice, useTheme } from '~/ui';
import { BlockActions, BlockView, domIdOf, type BlockNode } from './block-node';
import { BlockToolbar } from './block-toolbar';
import styles from './canvas.module.css';
import { LinkDialog } from './dialogs';
import { overlap } from './geometry';
import { actionOf, isUndo } from './keys';
import { GestureMarks, Links, Suggestions } from './links-layer';
import { ViewTools } from './map-tools';
import type { Link } from './model';
import { Minimap, Overview } from './overview';
import { strandsOf } from './strands';
import { TitleEditor } from './title-editor';
import { MIN_ZOOM, useCamera } from './use-camera';
import { useEditor } from './use-editor';
import { useGestures } from './use-gestures';
import { useLens } from './use-lens';
import { useNodes } from './use-nodes';
import { useSteady } from './use-steady';

/** Selection and keys are the editor's, so React Flow's own are off. */
const FLOW: ReactFlowProps<BlockNode> = {
  nodeTypes: { block: BlockView },
  minZoom: MIN_ZOOM,
  maxZoom: 2.5,
  panOnScroll: true,
  zoomOnDoubleClick: false,
  nodeDragThreshold: 4,
  elementsSelectable: false,
  nodesConnectable: false,
  nodesFocusable: false,
  disableKeyboardA11y: true,
  deleteKeyCode: null,
  selectionKeyCode: null,
  multiSelectionKeyCode: null,
  panActivationKeyCode: null,
};

export function Canvas({ onNotes }: { onNotes(): void }): ReactNode {
  const editor = useEditor();
  const { board, scene, selected, draft, canEdit, edits } = editor;
  const { isDark } = useTheme();
  const surface = useRef<HTMLDivElement>(null);
  const [isReady, setIsReady] = useState(false);
  const [openLink, setOpenLink] = useState<Link>();
  const { drawn, size, onMove, fit } = useCamera(surface, editor, isReady);
  const gestures = useGestures(editor);
  const { strengths, suggestions, caption } = useLens(board.id);
  const { nodes, isOverview } = useNodes(editor, drawn, gestures.drag);
  const strands = useMemo(() => strandsOf(board, scene, isDark, strengths), [board, scene, isDark, strengths]);
  const nearStrands = useMemo(() => strands.filter(({ bounds }) => drawn && overlap(bounds, drawn)), [strands, drawn]);
  const blockActions = useSteady({ toggle: editor.toggle, startLink: gestures.startLink });
  // React Flow hands these to every node, so a new function would draw them all again.
  const handlers = useSteady({ ...gestures.handlers, onMove, onKeyDown, onInit: () => setIsReady(true) });
  const view = useSteady({ onFit: fit });

  const focus = (): void => surface.current?.focus({ preventScroll: true });
  useEffect(() => void (document.activeElement === document.body && surface.current?.focus()), []);
  useEffect(() => {
    const listening = new AbortController();
    if (canEdit)
      addEventListener('keydown', (event) => isUndo(event) && (event.preventDefault(), edits.undo.last()), listening);
    return () => listening.abort();
  }, [canEdit, edits]);

  function onKeyDown(event: KeyboardEvent): void {
    const action = event.target === surface.current && actionOf(event, editor, gestures, onNotes);
    if (!action) return;
    event.preventDefault();
    action();
  }

  return (
    <div className={styles.canvas} data-linking={!!gestures.linking}>
      {selected && (
        <BlockToolbar
          figure={selected}
          onNotes={onNotes}
          onOpenLink={setOpenLink}
          onDone={focus}
          onStartLink={() => gestures.startLink(selected.id)}
        />
      )}
      <BlockActions value={blockActions}>
        <ReactFlow
          {...FLOW}
          {...handlers}
          ref={surface}
          nodes={nodes}
          nodesDraggable={canEdit && !gestures.linking}
          tabIndex={0}
          aria-label="Map canvas"
          aria-describedby="canvas-keys"
          aria-activedescendant={selected && domIdOf(selected.id)}
          aria-busy={edits.outbox.snapshot().writes.length > 0}
        >
          <ViewportPortal>
            {isOverview ? (
              <Overview scene={scene} strands={strands} />
            ) : (
              <Links strands={nearStrands} onOpen={canEdit ? setOpenLink : undefined} />
            )}
            <Suggestions suggestions={suggestions} />
            <GestureMarks gestures={gestures} />
            {draft && <TitleEditor key={draft.block.id} draft={draft} onLeave={focus} />}
          </ViewportPortal>
        </ReactFlow>
      </BlockActions>
      <p id="canvas-keys" hidden>
        Arrows select a block. Tab adds a child and Enter a sibling. To leave, press Escape and then Tab.
      </p>
      {scene.size === 0 && (
        <div className={styles.empty}>
          <Empty
            icon={Network}
            title="This map is empty"
            action={
              canEdit && (
                <Button tone="primary" onClick={() => editor.addTop()}>
                  Add the first block
                </Button>
              )
            }
          >
            {canEdit && 'Name its subject. Then Tab adds a child, and Enter a sibling.'}
          </Empty>
        </div>
      )}
      <Notices caption={gestures.linking ? 'Choose the block to link to. Escape cancels.' : caption} />
      <ViewTools {...view} />
      {scene.size > 1 && <Minimap scene={scene} size={size} />}
      {openLink && <LinkDialog link={openLink} onClose={() => setOpenLink(undefined)} />}
    </div>
  );
}

function Notices({ caption }: { caption?: string }): ReactNode {
  const { stuck, edits } = useEditor();
  return (
    <div className={styles.notices}>
      {stuck && (
        <Notice tone="red">
          <div className="row">
            <span>
              “{stuck.write.typed}” is not saved. {stuck.reason}
            </span>
            <Button onClick={() => edits.outbox.retry()}>Save again</Button>
            <Button onClick={() => edits.outbox.discard()}>Discard</Button>
          </div>
        </Notice>
      )}
      <p role="status">{caption}</p>
    </div>
  );
}
