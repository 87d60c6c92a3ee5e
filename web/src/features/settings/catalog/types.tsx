import type { ReactNode } from 'react';
import { mutate, useLive } from '~/api';
import { useViewer } from '~/app/viewer';
import { Badge, Checkbox, counted, Loaded } from '~/ui';
import { CatalogSection } from './catalog-section';
import { CatalogTypesDocument, DeleteTypeDocument } from './catalog.generated';
import { KNOWLEDGE } from './choices';
import { CATEGORIES, TypeEditor } from './type-editor';

export function TypesSettings(): ReactNode {
  const { isAdmin } = useViewer();
  return (
    <Loaded query={useLive(CatalogTypesDocument, {}, KNOWLEDGE)}>
      {({ nodeTypes }) => (
        <CatalogSection
          title="Types"
          about="The kinds of node, and what each holds."
          noun="type"
          entries={nodeTypes.types}
          editor={TypeEditor}
          facts={({ category, nodes }) => (
            <>
              {category !== 'topic' && (
                <Badge tone={category === 'work' ? 'blue' : 'grey'}>{CATEGORIES[category]}</Badge>
              )}
              <span className="soft small">{counted(nodes, 'node')}</span>
            </>
          )}
          removal={{
            warning: ({ nodes }) => (
              <>
                <p>
                  It is used by {counted(nodes, 'node')} on main. Only an admin can delete a type that is in use, there
                  or in a branch; its nodes then keep their content.
                </p>
                {isAdmin && <Checkbox name="force" label="Delete it even if it is in use" />}
              </>
            ),
            run: ({ id }, { force }) => mutate(DeleteTypeDocument, { id, force: Boolean(force) }),
          }}
        />
      )}
    </Loaded>
  );
}
