import { decode, isEventIn, Refusal } from '../../core/index.js';
import type { Call, DomainEvent, Executor, Principal, Watch } from '../../core/index.js';
import { rethrowWithCode } from './errors.js';
import type { Subscribers } from './subscribers.js';

const MAX_BACKLOG = 5000;

/** Follows the feed for one subscriber. Access is checked anew for each event, and losing it ends the stream. */
export async function openWatch(
  { executor, subscribers }: { executor: Executor; subscribers: Subscribers },
  watch: Watch,
  call: Call,
  onDelivery: (principal: Principal) => void,
): Promise<AsyncIterableIterator<object>> {
  const { workspace: _workspace, ...raw } = call.input;
  const input = decode(watch.input, raw);
  const workspaceId = await executor.consult(watch, call, async (service, context) => {
    await watch.requireAccess?.(service, context, input);
    return context.actor.workspace.id;
  });

  const isWanted = (event: DomainEvent): boolean =>
    event.workspaceId === workspaceId &&
    (!watch.families || isEventIn(watch.families, event)) &&
    (watch.matches?.(event, input) ?? true);
  const backlog: DomainEvent[] = [];
  let wake = (): void => {};
  let open = true;
  const stopListening = subscribers.listen(call.principal, (event) => {
    if (!isWanted(event) && !mayEndAccess(event, call.principal)) return;
    if (backlog.length <= MAX_BACKLOG) backlog.push(event);
    wake();
  });

  function close(): IteratorResult<object> {
    if (open) stopListening();
    open = false;
    wake();
    return { done: true, value: undefined };
  }

  async function present(event: DomainEvent): Promise<object | undefined> {
    const principal = await subscribers.refresh(call.principal, event);
    onDelivery(principal);
    return subscribers.share(principal, event, JSON.stringify([watch.name, workspaceId, input]), () =>
      executor.consult(watch, { principal, input: { workspace: workspaceId } }, async (service, context) => {
        await watch.requireAccess?.(service, context, input);
        return isWanted(event) ? watch.present(service, context, event) : undefined;
      }),
    );
  }

  async function next(): Promise<IteratorResult<object>> {
    for (;;) {
      if (!open) return close();
      if (backlog.length > MAX_BACKLOG)
        throw new Refusal('too_large', 'This subscription fell behind. Subscribe again.');
      const event = backlog.shift();
      const value = event
        ? await present(event)
        : await new Promise<undefined>((resolve) => (wake = () => resolve(undefined)));
      if (value) return { done: false, value };
    }
  }

  function fail(error: unknown): never {
    close();
    return rethrowWithCode(error);
  }

  // This is not a generator, because one that is waiting for an event cannot be closed until the event comes.
  return {
    [Symbol.asyncIterator]() {
      return this;
    },
    next: () => next().catch(fail),
    return: async () => close(),
  } as AsyncIterableIterator<object>;
}

/** These are checked at once, so that a subscription ends with its key and not at its next event. */
function mayEndAccess(event: DomainEvent, { key, userId }: Principal): boolean {
  if (event.type === 'key.revoked') return event.data.keyId === key.id;
  return isEventIn(['member'], event) && event.data.userId === userId;
}
