import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { mutate, queries, request, to, useLive, useLivePages, type Answer, type Schema } from '~/api';
import { useViewer } from '~/app/viewer';
import { attempt, Button, Dialog, Field, Form, Loaded, Rows, ShowMore } from '~/ui';
import styles from './panels.module.css';
import {
  PeopleToShareWithDocument,
  ShareWithMemberDocument,
  ShareWithWorkspaceDocument,
  SharingDocument,
  StopSharingWithDocument,
  type SharingQuery,
} from './sharing.generated';

type Access = Schema.SharedRole | null;
type SharedMap = Answer<SharingQuery> & { id: string };

const ACCESS = { viewer: 'Can view', editor: 'Can edit' };

export function ShareDialog({ boardId, onClose }: { boardId: string; onClose(): void }): ReactNode {
  const query = useLive(SharingDocument, { id: boardId }, { topics: [`board:${boardId}`, 'workspace'] });
  return (
    <Dialog title={`Share ${query.data?.board.name ?? 'map'}`} onClose={onClose}>
      <Loaded query={query}>{({ board }) => <Sharing id={boardId} board={board} />}</Loaded>
    </Dialog>
  );
}

function Sharing({ id, board }: SharedMap): ReactNode {
  const viewer = useViewer();
  const navigate = useNavigate();
  const canShare = viewer.canEdit && board.role === 'owner';
  const setAccess = (userId: string, role: Access): Promise<unknown> =>
    role ? mutate(ShareWithMemberDocument, { id, userId, role }) : mutate(StopSharingWithDocument, { id, userId });
  async function leave(): Promise<void> {
    await request(StopSharingWithDocument, { id, userId: viewer.userId });
    await navigate(to('maps'));
    await queries.invalidateQueries();
  }
  return (
    <div className="stack">
      <Rows label="Who has access">
        <li>
          <Who name={board.owner.name} detail={board.owner.email} />
          <span className="soft">Owner</span>
        </li>
        <AccessRow
          name="Everyone in the workspace"
          detail="Its viewers can never edit"
          access={board.workspaceRole}
          onChange={canShare && ((role) => mutate(ShareWithWorkspaceDocument, { id, role }))}
        />
        {board.members.map(({ userId, name, email, role }) => (
          <AccessRow
            key={userId}
            name={name}
            detail={email}
            access={role}
            onChange={canShare && ((next) => setAccess(userId, next))}
          />
        ))}
      </Rows>
      {canShare ? <AddPerson id={id} board={board} /> : <p className="soft">Only its owner can share this map.</p>}
      {board.members.some(({ userId }) => userId === viewer.userId) && (
        <Button onClick={() => attempt(leave())}>Leave this map</Button>
      )}
    </div>
  );
}

function Who({ name, detail }: { name: string; detail: string }): ReactNode {
  return (
    <div className="grow">
      <div className="clip">{name}</div>
      <div className="clip soft small">{detail}</div>
    </div>
  );
}

interface AccessRowProps {
  name: string;
  detail: string;
  access: Access;
  onChange: false | ((access: Access) => Promise<unknown>);
}

function AccessRow({ name, detail, access, onChange }: AccessRowProps): ReactNode {
  return (
    <li>
      <Who name={name} detail={detail} />
      {onChange ? (
        <select
          className={styles.access}
          aria-label={`Access of ${name}`}
          value={access ?? ''}
          onChange={({ target }) => attempt(onChange((target.value || null) as Access))}
        >
          <AccessOptions />
          <option value="">No access</option>
        </select>
      ) : (
        <span className="soft">{access ? ACCESS[access] : 'No access'}</span>
      )}
    </li>
  );
}

function AccessOptions(): ReactNode {
  return Object.entries(ACCESS).map(([role, words]) => (
    <option key={role} value={role}>
      {words}
    </option>
  ));
}

function AddPerson({ id, board }: SharedMap): ReactNode {
  const query = useLivePages(PeopleToShareWithDocument, {}, ({ members }) => members.cursor, { topics: ['workspace'] });
  const present = new Set([board.owner, ...board.members].map(({ userId }) => userId));
  const people = query.data?.pages
    .flatMap(({ members }) => members.members)
    .filter(({ userId }) => !present.has(userId));
  if (!people?.length)
    return <Loaded query={query}>{() => <p className="soft">There is nobody else in the workspace to add.</p>}</Loaded>;
  return (
    <Form
      action="Add"
      resets
      onSubmit={({ userId = '', role }) => mutate(ShareWithMemberDocument, { id, userId, role: role as Access })}
    >
      <div className={styles.pair}>
        <Field label="Add a person">
          <select name="userId" required>
            <option value="">Choose…</option>
            {people.map(({ userId, name, email }) => (
              <option key={userId} value={userId}>
                {name} ({email})
              </option>
            ))}
          </select>
        </Field>
        <Field label="Their access">
          <select name="role">
            <AccessOptions />
          </select>
        </Field>
      </div>
      <ShowMore query={query} />
    </Form>
  );
}
