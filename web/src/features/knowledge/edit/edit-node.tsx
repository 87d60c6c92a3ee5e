import { useState, type ReactNode } from 'react';
import { useNavigate, useSearchParams } from 'react-router';
import { ApiError, mutate, queries } from '~/api';
import { Form, Notice } from '~/ui';
import { useCatalog } from '../catalog';
import { NodeContent } from '../content/node-content';
import { ChangeNodeDocument } from '../knowledge.generated';
import shared from '../knowledge.module.css';
import type { Node } from '../node/node-aside';
import { nameOf, nodePath, useBranch } from '../paths';
import { addNode } from './add-node';
import { changesOf, draftOf, type Stored } from './draft';
import styles from './edit.module.css';
import { LeaveGuard, SAVED } from './leave-guard';
import { NodeFields } from './node-fields';

const textOf = ({ title, uri, content }: Stored): string => JSON.stringify([title, uri, content]);

/** `node` keeps up with the server, while the draft goes on from the node as it was opened. */
export function EditNode({ node, isGone }: { node: Node; isGone: boolean }): ReactNode {
  const type = useCatalog().typeOf(node.kind);
  const branch = useBranch();
  const navigate = useNavigate();
  const [base] = useState(node);
  const [draft, setDraft] = useState(() => draftOf(node, type?.fields ?? []));
  const [isSaving, setIsSaving] = useState(false);
  const changes = changesOf(base, draft, type?.fields);
  const isChanged = Object.keys(changes).length > 0;
  const hasMovedOn = textOf(node) !== textOf(base) && !isSaving;
  const path = nodePath(node.key, branch, { q: useSearchParams()[0].get('q') ?? '' });

  async function save(): Promise<void> {
    const place = { ...nameOf(node.key), branch };
    setIsSaving(true);
    try {
      if (isGone) await addNode(place, draft);
      else if (isChanged) await mutate(ChangeNodeDocument, { ...place, ...changes, version: node.version });
      await navigate(path, { replace: true, state: SAVED });
    } catch (error) {
      setIsSaving(false);
      if (!(error instanceof ApiError && ['conflict', 'not_found'].includes(error.code))) throw error;
      await queries.invalidateQueries();
      throw new Error('Not saved, because this node has just changed. What you typed is still here.', { cause: error });
    }
  }
  return (
    <div className={shared.column}>
      <h2 className={shared.title}>Edit {base.title}</h2>
      {branch && type?.category === 'work' && <Notice>Work is never branched: this is saved to main.</Notice>}
      {!type && !!node.content && <Notice>Its type was deleted, so its content is kept but cannot be edited.</Notice>}
      <Form
        action={isGone ? 'Restore and save' : hasMovedOn ? 'Save over theirs' : 'Save'}
        onSubmit={save}
        onCancel={() => void navigate(path)}
      >
        <NodeFields type={type} draft={draft} onChange={setDraft} />
        {isGone && (
          <Notice tone="amber">
            Someone deleted this while you were editing. Saving brings it back, without its links.
          </Notice>
        )}
        {hasMovedOn && !isGone && (
          <>
            <Notice tone="amber">
              Someone changed this while you were editing. Saving replaces the fields that you changed, and the whole
              document if you changed any of it. It now reads:
            </Notice>
            <section className={styles.theirs} aria-label="Their version">
              <strong>{node.title}</strong>
              {node.uri}
              <NodeContent content={node.content} fields={type?.fields} />
            </section>
          </>
        )}
      </Form>
      {isChanged && <LeaveGuard />}
    </div>
  );
}
