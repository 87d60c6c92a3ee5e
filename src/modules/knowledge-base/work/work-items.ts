import { Injectable } from '@nestjs/common';
import { Field, boolean, line, list, oneForEach, quote, Refusal, type Context } from '../../../core/index.js';
import { NODE_KEY } from '../graph/nodes.dto.js';
import { keyOf, parseKey } from '../names.js';

export class WorkItem {
  @Field(NODE_KEY) key!: string;
  @Field(line(100)) kind!: string;
  @Field(line(500)) title!: string;
  @Field(line(200)) state!: string;
  @Field(list(line(200)), 'Those that it can be moved to, in order') states!: string[];
  @Field(boolean) finished!: boolean;
}

/** A kind of work that can gate a branch. The knowledge base's own nodes are one; another module may add its own. */
export interface WorkItemProvider {
  /** Those of the keys that name its items. */
  find(context: Context, keys: readonly string[]): Promise<WorkItem[]>;
  /** Puts an item straight into one of its `states`. */
  move(context: Context, item: WorkItem, state: string, run?: string): Promise<void>;
}

/** The one way to a work item, whichever module keeps it. */
@Injectable()
export class WorkItems {
  private readonly providers: WorkItemProvider[] = [];

  register(provider: WorkItemProvider): void {
    this.providers.push(provider);
  }

  /** The item of each key, or null where there is none. */
  async find(context: Context, keys: readonly (string | null)[]): Promise<(WorkItem | null)[]> {
    const named = keys.filter((key) => key !== null);
    const found: WorkItem[] = [];
    if (named.length > 0) for (const provider of this.providers) found.push(...(await provider.find(context, named)));
    return oneForEach(keys, found, (item) => item.key);
  }

  async get(context: Context, key: string, argument: string): Promise<WorkItem> {
    const [item] = await this.find(context, [keyOf(parseKey(key, argument))]);
    if (item) return item;
    throw new Refusal(
      'not_found',
      `\`${argument}\` ${quote(key)} is not a work item. Name a node whose type is in the category work.`,
    );
  }

  /** Does nothing where the item is gone, lacks that state or is already in it. */
  async move(context: Context, key: string, state: string, run?: string): Promise<void> {
    for (const provider of this.providers) {
      const [item] = await provider.find(context, [key]);
      if (item && item.state !== state && item.states.includes(state)) await provider.move(context, item, state, run);
    }
  }
}
