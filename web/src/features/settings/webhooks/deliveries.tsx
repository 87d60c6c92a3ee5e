import { Send } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useParams, useSearchParams } from 'react-router';
import { mutate, useLivePages, type Schema } from '~/api';
import {
  attempt,
  Badge,
  Button,
  Dialog,
  Empty,
  Loaded,
  Rows,
  Section,
  ShowMore,
  Source,
  Time,
  toast,
  type Tone,
} from '~/ui';
import { usePolling } from '../shared/lists';
import { Options, Summary } from '../shared/parts';
import { DeliveriesDocument, RedeliverDocument, type ListedDeliveryFragment } from './webhooks.generated';

const STATUSES: { id: Schema.DeliveryStatus; name: string; tone: Tone }[] = [
  { id: 'pending', name: 'Pending', tone: 'amber' },
  { id: 'delivered', name: 'Delivered', tone: 'green' },
  { id: 'failed', name: 'Failed', tone: 'red' },
];

export function Deliveries(): ReactNode {
  const { id = '' } = useParams();
  const [params, setParams] = useSearchParams();
  const status = STATUSES.find((known) => known.id === params.get('status'))?.id;
  const query = useLivePages(DeliveriesDocument, { id, status }, (page) => page.webhookDeliveries.cursor, {
    topics: ['workspace'],
    keepPrevious: true,
  });
  usePolling(query);
  const filter = (
    <select
      aria-label="Status"
      style={{ width: 'auto' }}
      value={status ?? ''}
      onChange={({ target }) => setParams(target.value ? { status: target.value } : {}, { replace: true })}
    >
      <option value="">All</option>
      <Options of={STATUSES} />
    </select>
  );
  return (
    <Section title="Deliveries" about={query.data?.pages[0]?.webhook.url} actions={filter}>
      <Loaded query={query}>
        {({ pages }) => {
          const deliveries = pages.flatMap((page) => page.webhookDeliveries.deliveries);
          if (deliveries.length === 0)
            return (
              <Empty icon={Send} title="No deliveries">
                They appear as events happen, and are kept for 30 days.
              </Empty>
            );
          return (
            <Rows label="Deliveries">
              {deliveries.map((delivery) => (
                <DeliveryRow key={delivery.id} webhookId={id} delivery={delivery} />
              ))}
            </Rows>
          );
        }}
      </Loaded>
      <ShowMore query={query} />
    </Section>
  );
}

function DeliveryRow({ webhookId, delivery }: { webhookId: string; delivery: ListedDeliveryFragment }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const { id, event, attempts } = delivery;
  const status = STATUSES.find((known) => known.id === delivery.status)!;
  const problem = attempts.at(-1)?.error;

  async function resend(): Promise<void> {
    await mutate(RedeliverDocument, { id: webhookId, deliveryId: id });
    toast('Sending it again.');
  }

  return (
    <li>
      <Summary name={event.type} badges={<Badge tone={status.tone}>{status.name}</Badge>}>
        <Time at={event.timestamp} /> · {attempts.length} {attempts.length === 1 ? 'attempt' : 'attempts'}
        {problem && ` · ${problem}`}
      </Summary>
      <Button tone="quiet" onClick={() => setIsOpen(true)}>
        Details
      </Button>
      <Button tone="quiet" onClick={() => attempt(resend())}>
        Resend
      </Button>
      {isOpen && (
        <Dialog title={event.type} isWide onClose={() => setIsOpen(false)}>
          <div className="stack">
            <Source>{JSON.stringify(event, null, 2)}</Source>
            {attempts.map(({ at, durationMs, responseStatus, error }) => (
              <p key={at}>
                <Time at={at} /> · {error ?? `Answered ${responseStatus}`}{' '}
                <span className="soft">({durationMs} ms)</span>
              </p>
            ))}
          </div>
        </Dialog>
      )}
    </li>
  );
}
