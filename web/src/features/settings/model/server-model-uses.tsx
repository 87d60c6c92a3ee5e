import type { ReactNode } from 'react';
import { mutate, useLive } from '~/api';
import { attempt, Badge, Button, Rows, Section } from '~/ui';
import { Summary } from '../shared/parts';
import { ServerModelUsesDocument, SetServerModelUseDocument } from './model.generated';

/** Only the server's first admin sees this. */
export function ServerModelUses(): ReactNode {
  const uses = useLive(ServerModelUsesDocument, {}, { topics: ['workspace'] }).data?.serverModelUses;
  if (!uses?.mayChange) return null;
  return (
    <Section
      title="Who may use the server’s model"
      about="A workspace that someone else starts waits for you to allow it."
    >
      <Rows label="Workspaces">
        {uses.workspaces.map(({ id, slug, name, usesServerModel }) => (
          <li key={id}>
            <Summary name={name} badges={usesServerModel && <Badge tone="green">Allowed</Badge>}>
              {slug}
            </Summary>
            <Button
              aria-label={`${usesServerModel ? 'Stop' : 'Allow'} ${slug}`}
              onClick={() => attempt(mutate(SetServerModelUseDocument, { id, usesServerModel: !usesServerModel }))}
            >
              {usesServerModel ? 'Stop' : 'Allow'}
            </Button>
          </li>
        ))}
      </Rows>
    </Section>
  );
}
