import { count, Quota, Refusal } from '../../core/index.js';
import type { Authenticator, DomainEvent, EventFeed, Principal } from '../../core/index.js';
import { MAX_SUBSCRIPTIONS } from './limits.js';

const TOO_MANY = `A key may have ${count(MAX_SUBSCRIPTIONS, 'subscription')} open. End some, or follow \`eventHappened\` in their place.`;

/** What this process's subscriptions have in common: each key's allowance, and the checks that are under way. */
export class Subscribers {
  private readonly quota = new Quota(MAX_SUBSCRIPTIONS, () => new Refusal('rate_limited', TOO_MANY));
  private readonly underWay = new Map<string, Promise<unknown>>();

  constructor(
    private readonly feed: EventFeed,
    private readonly authenticator: Authenticator,
  ) {}

  /** Returns the way to stop, which is to be called once. */
  listen({ key }: Principal, listener: (event: DomainEvent) => void): () => void {
    const giveBack = this.quota.take(key.id);
    const stopListening = this.feed.listen(listener);
    return () => {
      stopListening();
      giveBack();
    };
  }

  refresh(principal: Principal, event: DomainEvent): Promise<Principal> {
    return this.share(principal, event, 'refresh', () => this.authenticator.refresh(principal));
  }

  /**
   * Those who ask the same of one key and event get one answer. It is not kept once it has come, so a subscription that has
   * fallen behind is never served on the strength of an old check.
   */
  share<T>({ key }: Principal, { seq }: DomainEvent, question: string, ask: () => Promise<T>): Promise<T> {
    const name = `${key.id} ${key.workspaceId} ${seq} ${question}`;
    const answer = this.underWay.get(name) ?? ask().finally(() => this.underWay.delete(name));
    this.underWay.set(name, answer);
    return answer as Promise<T>;
  }
}
