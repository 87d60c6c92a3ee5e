import { Injectable } from '@nestjs/common';
import { Extensions, quote, Refusal, type Context } from '../../../core/index.js';
import { keyOf, parseKey } from '../names.js';
import { keysOf, WorkItemProvider, type Hold, type Work } from './work-provider.js';

/** The one way to a work item, whichever module keeps it. */
@Injectable()
export class WorkItems {
  constructor(private readonly extensions: Extensions) {}

  /** Nodes come first, so a workspace's own type keeps its meaning if a provider's kind has the same name. */
  private get providers(): readonly WorkItemProvider[] {
    return this.extensions.all(WorkItemProvider);
  }

  /** Returns the kinds of work that are not types of node. */
  get otherKinds(): string[] {
    return this.providers.flatMap(({ kind }) => kind ?? []);
  }

  /** Returns the item of each stored key, or null where there is none. */
  async find(context: Context, keys: readonly (string | null)[]): Promise<(Work | null)[]> {
    const found = new Map<string | null, Work>();
    for (const provider of this.providers) {
      const missing = keys.filter((key): key is string => key !== null && !found.has(key));
      if (missing.length === 0) break;
      for (const item of await provider.find(context, missing)) for (const key of keysOf(item)) found.set(key, item);
    }
    return keys.map((key) => found.get(key) ?? null);
  }

  /** Returns the item that a caller names, if there is one. Where its `kind` is known, a node's id is enough. */
  async named(context: Context, name: string, argument: string, kind?: string): Promise<Work | undefined> {
    const asNode = kind && !name.includes('/') ? `${kind}/${name}` : name;
    for (const provider of this.providers) {
      const key = provider.keyFor
        ? provider.keyFor(context, name)
        : asNode.includes('/') && keyOf(parseKey(asNode, argument));
      const [item] = key ? await provider.find(context, [key]) : [];
      if (item) return item;
    }
    return undefined;
  }

  async get(context: Context, name: string, argument: string, kind?: string): Promise<Work> {
    const item = await this.named(context, name, argument, kind);
    if (item) return item;
    throw new Refusal(
      'not_found',
      `\`${argument}\` ${quote(name)} is not a work item. Name a node whose type is in the category work, by a key such as manual/feature/sign-in, or a card, by its ref.`,
    );
  }

  /** `isType` says that the workspace has a type of work by that name. */
  ofKind(context: Context, kind: string, isType: boolean): Promise<Work[]> {
    return this.providers.find((provider) => provider.kind === (isType ? undefined : kind))!.ofKind(context, kind);
  }

  /** Does nothing where the item is gone, lacks that state or is already in it. */
  async move(context: Context, key: string, state: string, run?: string): Promise<void> {
    const [item] = await this.find(context, [key]);
    if (item && item.state !== state && item.states.includes(state))
      await this.providerOf(item.key).move?.(context, item, state, run);
  }

  describe(context: Context, item: Work): Promise<string> {
    return this.providerOf(item.key).describe(context, item);
  }

  async log(context: Context, key: string | null, text: string): Promise<void> {
    const provider = this.providerOf(key);
    const [item] = key && provider.log ? await provider.find(context, [key]) : [];
    if (item) await provider.log?.(context, item, text);
  }

  async wasQuestionedSince(context: Context, item: Work, time: string): Promise<boolean> {
    return (await this.providerOf(item.key).wasQuestionedSince?.(context, item, time)) ?? false;
  }

  async attach(context: Context, key: string, nodeKey: string): Promise<void> {
    const provider = this.providerOf(key);
    const [item] = provider.attach ? await provider.find(context, [key]) : [];
    if (item) await provider.attach?.(context, item, nodeKey);
  }

  /** Returns those of the stored keys whose items the caller cannot start a run on for now. */
  async unavailable(context: Context, keys: readonly (string | null)[], toBuild = true): Promise<Set<string | null>> {
    const unavailable: Work[] = [];
    for (const provider of this.providers) {
      const own = keys.filter((key): key is string => this.providerOf(key) === provider);
      if (!provider.holds || own.length === 0) continue;
      const items = await provider.find(context, own);
      const taken = new Set(await provider.holds.unavailable(context, items, toBuild));
      unavailable.push(...items.filter((item) => taken.has(item.key)));
    }
    return new Set(unavailable.flatMap(keysOf));
  }

  /** Returns what the brief says of the hold, if the item is one that is held. */
  async hold(context: Context, item: Work, hold: Hold): Promise<string | undefined> {
    return this.providerOf(item.key).holds?.take(context, item, hold);
  }

  async renewHold(context: Context, key: string | null, run: string): Promise<void> {
    await this.providerOf(key).holds?.renew(context, run);
  }

  async endHold(context: Context, key: string | null, run: string): Promise<void> {
    await this.providerOf(key).holds?.end(context, run);
  }

  private providerOf(key: string | null): WorkItemProvider {
    return this.providers.find(({ prefix }) => prefix && key?.startsWith(prefix)) ?? this.providers[0]!;
  }
}
