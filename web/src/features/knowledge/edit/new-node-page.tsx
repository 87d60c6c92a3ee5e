import { useState, type ReactNode } from 'react';
import { useNavigate, useSearchParams } from 'react-router';
import { mutate, to } from '~/api';
import { useViewer } from '~/app/viewer';
import { attempt, Empty, Field, Form, Notice } from '~/ui';
import { useCatalog, type NodeType } from '../catalog';
import { JoinNodesDocument } from '../knowledge.generated';
import shared from '../knowledge.module.css';
import { CONTAINS, linkOf } from '../node/links';
import { inBranch, nodePath, useBranch } from '../paths';
import { Shell } from '../shell';
import { addNode } from './add-node';
import { draftOf, piecesOfTemplate } from './draft';
import { LeaveGuard, SAVED } from './leave-guard';
import { NodeFields } from './node-fields';

const idOf = (title: string): string =>
  (title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).slice(0, 10).join('-');

export function NewNodePage(): ReactNode {
  const [params] = useSearchParams();
  const type = useCatalog().typeOf(params.get('kind') ?? '');
  const parent = params.get('parent') ?? undefined;
  const branch = useBranch();
  const { canEdit } = useViewer();
  return (
    <Shell tree="beside">
      {canEdit ? (
        <NewNode key={[type?.id, parent, branch].join()} type={type} parent={parent} />
      ) : (
        <Empty title="Viewers cannot add nodes" />
      )}
    </Shell>
  );
}

function NewNode({ type, parent }: { type?: NodeType; parent?: string }): ReactNode {
  const { sources } = useCatalog();
  const branch = useBranch();
  const navigate = useNavigate();
  const [blank] = useState(() =>
    draftOf(
      { title: '', uri: null, content: { document: piecesOfTemplate(type?.template ?? '') } },
      type?.fields ?? [],
    ),
  );
  const [draft, setDraft] = useState(blank);

  async function create({ source = 'manual', kind = type?.id ?? '', id = '' }: Record<string, string>): Promise<void> {
    const key = await addNode({ source, kind, id: id.trim() || idOf(draft.title), branch }, draft);
    if (parent) await attempt(mutate(JoinNodesDocument, linkOf(parent, CONTAINS, key, branch)));
    await navigate(nodePath(key, branch), { replace: true, state: SAVED });
  }
  return (
    <div className={shared.column}>
      <div>
        <h2 className={shared.title}>New {type?.name.toLowerCase() ?? 'pointer'}</h2>
        <p className="soft">
          {type?.description ?? 'A title and an address for something that is kept elsewhere.'}
          {parent && (
            <>
              {' '}
              It goes inside <code>{parent}</code>.
            </>
          )}
        </p>
      </div>
      {branch && type?.category === 'work' && <Notice>Work is never branched: this is saved to main.</Notice>}
      <Form
        action="Create"
        onSubmit={create}
        onCancel={() => void navigate(parent ? nodePath(parent, branch) : inBranch(to('knowledge'), branch))}
      >
        <NodeFields type={type} draft={draft} onChange={setDraft}>
          <Field label="Id">
            <input
              name="id"
              maxLength={300}
              required={!!draft.title && !idOf(draft.title)}
              placeholder={idOf(draft.title) || 'Made from the title'}
            />
          </Field>
          {!type && (
            <>
              <Field label="Kind (required)">
                <input name="kind" required placeholder="Such as issue or repository" />
              </Field>
              <Field label="Source">
                <select name="source" defaultValue="manual">
                  {sources.map(({ id, name }) => (
                    <option key={id} value={id}>
                      {name}
                    </option>
                  ))}
                </select>
              </Field>
            </>
          )}
        </NodeFields>
      </Form>
      {draft !== blank && <LeaveGuard />}
    </div>
  );
}
