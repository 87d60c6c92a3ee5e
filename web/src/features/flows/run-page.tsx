import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { to, useLive, type Answer } from '~/api';
import { useViewer } from '~/app/viewer';
import { LinkButton, Loaded, Markdown, Page, Rows, Section, Time } from '~/ui';
import {
  FlowInFullDocument,
  InstanceOfRunDocument,
  RunInFullDocument,
  type FullFlowFragment,
  type RunInFullQuery,
} from './flows.generated';
import { BranchLink, Facts, Timeline, TOPICS, WorkLink } from './parts';
import { RunBadge, runName } from './run-rows';

export function RunPage({ id, flowId }: { id: string; flowId: string }): ReactNode {
  const { canEdit } = useViewer();
  const query = useLive(RunInFullDocument, { id }, TOPICS);
  // A run outlasts its flow, so the page does without it.
  const flow = useLive(FlowInFullDocument, { id: flowId }, TOPICS).data?.flow;
  const trail = [
    { name: 'Flows', path: to('flows') },
    { name: flow?.name ?? flowId, path: to('flows', flowId) },
  ];
  const changes = query.data && (
    <LinkButton icon={Undo2} to={`${to('history')}?run=${id}`}>
      {canEdit ? 'Review or undo' : 'Review changes'}
    </LinkButton>
  );
  return (
    <Page title={query.data ? runName(query.data.run) : 'Run'} trail={trail} actions={changes}>
      <Loaded query={query}>{({ run }) => <RunDetails run={run} flow={flow} />}</Loaded>
    </Page>
  );
}

function RunDetails({ run, flow }: Answer<RunInFullQuery> & { flow?: FullFlowFragment }): ReactNode {
  const { status, branch, workItem, nodes, finishedAt, expiresAt } = run;
  const stages = run.stages.map(({ stage, message, at }) => ({
    title: flow?.prompt?.stages?.find(({ id }) => id === stage)?.label ?? stage,
    message,
    at,
  }));
  return (
    <>
      <Facts
        facts={{
          Status: <RunBadge status={status} />,
          Work: workItem && <WorkLink item={workItem} branch={branch} />,
          Instance: run.instance && <InstanceLink id={run.instance} />,
          Branch: <BranchLink id={branch} />,
          Commit: run.commit && <code>{run.commit}</code>,
          Started: <Time at={run.startedAt} />,
          Ended: finishedAt && <Time at={finishedAt} />,
          Lapses: status === 'running' && expiresAt && <Time at={expiresAt} />,
        }}
      />
      {run.message && (
        <Section title="Message">
          <Markdown>{run.message}</Markdown>
        </Section>
      )}
      <Section title="Stages">
        {stages.length > 0 ? <Timeline label="Stages" moments={stages} /> : <p className="soft">None was reported.</p>}
      </Section>
      <Section title="Nodes written">
        {nodes.length > 0 ? (
          <Rows label="Nodes written">
            {nodes.map((key) => (
              <li key={key}>
                <WorkLink item={key} branch={branch} />
              </li>
            ))}
          </Rows>
        ) : (
          <p className="soft">None was written.</p>
        )}
      </Section>
    </>
  );
}

function InstanceLink({ id }: { id: string }): ReactNode {
  const orchestration = useLive(InstanceOfRunDocument, { id }, { topics: [] }).data?.instance.orchestration;
  return orchestration ? (
    <Link to={`${to('orchestrations', orchestration)}?instance=${id}`}>In {orchestration}</Link>
  ) : (
    id.slice(0, 8)
  );
}
