import type { ReactNode } from 'react';
import { mutate, useLive } from '~/api';
import { attempt, Button, Badge, Field, Form, Loaded, Rows, Section, toast } from '~/ui';
import { Allowance } from '../shared/allowance';
import { Summary } from '../shared/parts';
import { numberOrNull } from '../shared/values';
import { RequiredChecks } from './required-checks';
import {
  SetCardKeyDocument,
  UpdateWorkspaceDocument,
  WorkspaceSettingsDocument,
  type SettingsFragment,
} from './workspace.generated';

export function WorkspaceSettings(): ReactNode {
  const query = useLive(WorkspaceSettingsDocument, {}, { topics: ['workspace'] });
  return (
    <Loaded query={query}>
      {({ workspace, cardKey, modelSettings }) => (
        <>
          <Names name={workspace.name} cardKey={cardKey.key} />
          <Decisions peopleDecide={workspace.peopleDecide} />
          <RequiredChecks names={workspace.requiredChecks} />
          <Quotas workspace={workspace}>
            <Allowance {...modelSettings.allowance} />
          </Quotas>
        </>
      )}
    </Loaded>
  );
}

function Names({ name, cardKey }: { name: string; cardKey: string }): ReactNode {
  async function save(values: Record<string, string>): Promise<void> {
    const key = values.key!.toUpperCase();
    if (key !== cardKey) await mutate(SetCardKeyDocument, { key });
    if (values.name !== name) await mutate(UpdateWorkspaceDocument, { name: values.name });
    toast('Saved.');
  }
  return (
    <Section title="General">
      <Form action="Save" onSubmit={save}>
        <Field label="Name">
          <input name="name" defaultValue={name} required />
        </Field>
        <Field label="Card key" hint={`Cards are numbered like ${cardKey}-42. Numbers with a former key keep working.`}>
          <input name="key" defaultValue={cardKey} autoCapitalize="characters" required />
        </Field>
      </Form>
    </Section>
  );
}

function Decisions({ peopleDecide }: { peopleDecide: boolean }): ReactNode {
  return (
    <Section title="Decisions">
      <Rows>
        <li>
          <Summary
            name="People decide"
            badges={<Badge tone={peopleDecide ? 'green' : 'grey'}>{peopleDecide ? 'On' : 'Off'}</Badge>}
          >
            While this is on, only people ship, drop or reopen cards, finish work items, answer questions, and change
            main’s knowledge, types, flows and orchestrations. Assistants write in branches, and merge one only as it
            stood when a person finished its work.
          </Summary>
          <Button onClick={() => attempt(mutate(UpdateWorkspaceDocument, { peopleDecide: !peopleDecide }))}>
            Turn {peopleDecide ? 'off' : 'on'}
          </Button>
        </li>
      </Rows>
    </Section>
  );
}

function Quotas({ workspace, children }: { workspace: SettingsFragment; children: ReactNode }): ReactNode {
  async function save({ maps, tokens }: Record<string, string>): Promise<void> {
    await mutate(UpdateWorkspaceDocument, {
      maxMapsPerPerson: numberOrNull(maps),
      monthlyModelTokens: numberOrNull(tokens),
    });
    toast('Saved.');
  }
  return (
    <Section title="Quotas" about="Leave one empty for no limit.">
      <Form action="Save quotas" onSubmit={save}>
        <Field label="Maps for each person">
          <input
            name="maps"
            type="number"
            min={0}
            placeholder="Unlimited"
            defaultValue={workspace.maxMapsPerPerson ?? ''}
          />
        </Field>
        <Field label="Tokens a month on the server’s model">
          <input
            name="tokens"
            type="number"
            min={0}
            max={2 ** 31 - 1}
            placeholder="Unlimited"
            defaultValue={workspace.monthlyModelTokens ?? ''}
          />
        </Field>
        {children}
      </Form>
    </Section>
  );
}
