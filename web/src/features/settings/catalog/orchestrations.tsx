import type { ReactNode } from 'react';
import { mutate, to, useLive } from '~/api';
import { LinkButton, Loaded } from '~/ui';
import { CatalogSection } from './catalog-section';
import { CatalogMachinesDocument, DeleteMachineDocument } from './catalog.generated';
import { DEFINITIONS } from './choices';
import { MachineEditor } from './machine-editor';

export function OrchestrationsSettings(): ReactNode {
  return (
    <Loaded query={useLive(CatalogMachinesDocument, {}, DEFINITIONS)}>
      {({ orchestrations }) => (
        <CatalogSection
          title="Orchestrations"
          about="The states that work goes through. Each runs a flow, or waits for a signal."
          noun="orchestration"
          entries={orchestrations.orchestrations}
          editor={MachineEditor}
          facts={({ id }) => (
            <LinkButton tone="quiet" to={to('orchestrations', id)}>
              Instances
            </LinkButton>
          )}
          removal={{
            warning: () => (
              <p>All of its instances are deleted too, and their runs are ended. Their branches stay open.</p>
            ),
            run: ({ id }) => mutate(DeleteMachineDocument, { id }),
          }}
        />
      )}
    </Loaded>
  );
}
