import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { mutate, queries, request, to, type Answer } from '~/api';
import { Field, FormDialog, Loaded, Notice, ShowMore, toast } from '~/ui';
import { useMapTree } from '../list/map-tree';
import { MapFields } from '../list/new-map-dialog';
import { ChangeMapDocument, DeleteMapDocument, type ManagedMapQuery } from './panels.generated';

export type ManagedMap = Answer<ManagedMapQuery>['board'];

interface MapDialogProps {
  map: ManagedMap;
  onClose(): void;
}

export function RenameMapDialog({ map, onClose }: MapDialogProps): ReactNode {
  const [base] = useState(map);
  const [isSaving, setIsSaving] = useState(false);
  const hasMovedOn = !isSaving && (map.name !== base.name || map.metaDescription !== base.metaDescription);

  // A field that was left alone is not sent, so that it keeps someone else's edit.
  async function save({ name, description }: Record<string, string>): Promise<void> {
    const metaDescription = description || null;
    const edits = {
      ...(name !== base.name && { name }),
      ...(metaDescription !== base.metaDescription && { metaDescription }),
    };
    if (Object.keys(edits).length === 0) return;
    setIsSaving(true);
    await mutate(ChangeMapDocument, { id: map.id, version: map.version, ...edits }).finally(() => setIsSaving(false));
  }
  return (
    <FormDialog title="Rename and describe" action="Save" onSubmit={save} onClose={onClose}>
      <MapFields name={base.name} description={base.metaDescription} />
      {hasMovedOn && (
        <Notice tone="amber">
          This map changed while you were typing. It is now “{map.name}”
          {map.metaDescription && `: ${map.metaDescription}`}
        </Notice>
      )}
    </FormDialog>
  );
}

export function MoveMapDialog({ map, onClose }: MapDialogProps): ReactNode {
  const { query, rows } = useMapTree({ shared: false });
  const places = rows.map((row) => [...row.above, row.map]).filter((path) => path.every(({ id }) => id !== map.id));
  // Until the maps have loaded there is no choice, which must not be taken for the top level.
  const move = async ({ parent }: Record<string, string>): Promise<unknown> =>
    parent !== undefined && mutate(ChangeMapDocument, { id: map.id, parentBoardId: parent || null });
  return (
    <FormDialog title={`Move ${map.name}`} action="Move" onSubmit={move} onClose={onClose}>
      <Loaded query={query}>
        {() => (
          <Field label="Put it under" hint="Its sub-maps go with it.">
            <select name="parent" defaultValue={map.parentBoardId ?? ''} autoFocus>
              <option value="">No map (top level)</option>
              {places.map((path) => (
                <option key={path.at(-1)!.id} value={path.at(-1)!.id}>
                  {path.map(({ name }) => name).join(' › ')}
                </option>
              ))}
            </select>
          </Field>
        )}
      </Loaded>
      <ShowMore query={query} />
    </FormDialog>
  );
}

export function DeleteMapDialog({ map: { id, name }, onClose }: MapDialogProps): ReactNode {
  const navigate = useNavigate();
  // Leaves the map's page before reading again, or that page would say "Not found".
  async function remove(): Promise<void> {
    await request(DeleteMapDocument, { id });
    if (location.pathname !== to('maps')) await navigate(to('maps'));
    toast(`Deleted ${name}.`);
    await queries.invalidateQueries();
  }
  return (
    <FormDialog title={`Delete ${name}?`} action="Delete map" isDangerous onSubmit={remove} onClose={onClose}>
      <p>Its blocks go with it, and its sub-maps move up a level. You can undo this in History.</p>
    </FormDialog>
  );
}
