import { ReactFlowProvider } from '@xyflow/react';
import { MessageSquare, Users } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useParams } from 'react-router';
import { to, useLive } from '~/api';
import { Badge, IconButton, Loaded, Page } from '~/ui';
import { BlockPanel, ChatPanel, MapMenu, ShareDialog } from '../panels';
import { Canvas } from './canvas';
import { CanvasDocument } from './canvas.generated';
import { LayoutMenu, LensMenu } from './map-tools';
import { isUnsaved, type Board } from './model';
import { EditorContext, useNewEditor } from './use-editor';
import { useViewParam } from './use-selection';

export default function MapPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useLive(CanvasDocument, { id }, { topics: [`board:${id}`, 'slice'] });
  return <Loaded query={query}>{({ board }) => <OpenMap key={board.id} board={board} />}</Loaded>;
}

function OpenMap({ board }: { board: Board }): ReactNode {
  const editor = useNewEditor(board);
  const [panel, setPanel] = useViewParam('panel');
  const [isSharing, setIsSharing] = useState(false);
  const { selected, canEdit } = editor;
  const isOwner = canEdit && board.role === 'owner';
  const toggle = (name: string): void => setPanel(panel === name ? undefined : name);
  const actions = (
    <>
      {!canEdit && <Badge>View only</Badge>}
      <LensMenu />
      {canEdit && <LayoutMenu board={board} />}
      {isOwner && (
        <IconButton icon={MessageSquare} label="Chat" aria-pressed={panel === 'chat'} onClick={() => toggle('chat')} />
      )}
      {isOwner && <IconButton icon={Users} label="Share" onClick={() => setIsSharing(true)} />}
      <MapMenu boardId={board.id} />
    </>
  );
  return (
    <Page title={board.name} trail={[{ name: 'Maps', path: to('maps') }]} width="full" actions={actions}>
      <EditorContext value={editor}>
        <ReactFlowProvider>
          <Canvas onNotes={() => toggle('notes')} />
        </ReactFlowProvider>
      </EditorContext>
      {panel === 'notes' && selected && !isUnsaved(selected.id) && (
        <BlockPanel key={selected.id} blockId={selected.id} onClose={() => setPanel()} />
      )}
      {panel === 'chat' && isOwner && <ChatPanel boardId={board.id} onClose={() => setPanel()} />}
      {isSharing && <ShareDialog boardId={board.id} onClose={() => setIsSharing(false)} />}
    </Page>
  );
}
