import type { ReactNode } from 'react';
import { mutate, to, useLive } from '~/api';
import { Badge, LinkButton, Loaded } from '~/ui';
import { CatalogSection } from './catalog-section';
import { CatalogFlowsDocument, DeleteFlowDocument } from './catalog.generated';
import { DEFINITIONS } from './choices';
import { FLOW_KINDS, FlowEditor } from './flow-editor';

export function FlowsSettings(): ReactNode {
  return (
    <Loaded query={useLive(CatalogFlowsDocument, {}, DEFINITIONS)}>
      {({ flows }) => (
        <CatalogSection
          title="Flows"
          about="Saved pieces of work that an assistant can take on. One runs only when it has no problems."
          noun="flow"
          entries={flows.flows}
          editor={FlowEditor}
          facts={({ id, kind }) => (
            <>
              <Badge>{FLOW_KINDS[kind]}</Badge>
              <LinkButton tone="quiet" to={to('flows', id)}>
                Runs
              </LinkButton>
            </>
          )}
          removal={{
            warning: () => (
              <p>Its instructions are deleted with it. To pause it instead, edit it and untick Enabled.</p>
            ),
            run: ({ id }) => mutate(DeleteFlowDocument, { id }),
          }}
        />
      )}
    </Loaded>
  );
}
