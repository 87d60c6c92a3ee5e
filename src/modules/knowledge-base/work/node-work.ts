import { Injectable } from '@nestjs/common';
import { Extends, groupBy, leavesDecisionsToPeople, type Context, type EventDraft } from '../../../core/index.js';
import { nodeMarkdown } from '../content/markdown.js';
import { nodeSighting } from '../graph/node-readings.js';
import { View } from '../graph/view.js';
import { MAIN } from '../names.js';
import { changeGraph } from '../transition/prepare.js';
import { rollUp } from './progress.js';
import { WorkItemProvider, type WorkItem } from './work-provider.js';
import { findWork, linksBelow, nodeWithType, workOfKind } from './work.repository.js';

/** Nodes whose type is work. All of them live on main. */
@Injectable()
@Extends(WorkItemProvider)
export class NodeWork implements WorkItemProvider {
  readonly find = findWork;
  readonly ofKind = workOfKind;

  async finishedBy(context: Context, events: readonly EventDraft[]): Promise<string[]> {
    const moved = events.flatMap((event) => (event.type === 'node.moved' ? event.data.keys : []));
    const items = moved.length > 0 ? await findWork(context, moved) : [];
    return items.flatMap(({ key, finished }) => (finished ? key : []));
  }

  async describe(context: Context, { key }: WorkItem): Promise<string> {
    const node = await new View(context, MAIN).get(key);
    context.quote(nodeSighting({ ...node, branch: MAIN }));
    return nodeMarkdown(node, { level: 3 });
  }

  /** A move that the gate would refuse is left out, so that the run or instance which asks for it can still end. */
  async move(context: Context, { key, states }: WorkItem, state: string, run?: string): Promise<void> {
    if (state === states.at(-1) && leavesDecisionsToPeople(context.actor)) return;
    const { type, ...node } = await nodeWithType(context, key);
    const wanted = { nodes: [{ source: node.source, kind: node.kind, id: node.id, state }] };
    const known = { types: new Map([[type.id, type]]), nodes: [node] };
    await changeGraph(new View(context, MAIN), wanted, { kind: 'flow', run }, known);
  }

  /** Returns null for a node that is not work. Only children that are work count toward a parent. */
  async progressOf(context: Context, keys: readonly string[]): Promise<(number | null)[]> {
    const links = await linksBelow(context, keys);
    const inTrees = links.map((link) => link.dst);
    const items = new Map((await findWork(context, inTrees)).map((item) => [item.key, item]));
    const below = groupBy(
      links.filter((link) => items.has(link.dst)),
      (link) => link.src,
    );
    const childrenOf = (key: string): string[] => below.get(key)?.map((link) => link.dst) ?? [];
    const own = (key: string): number => {
      const { states, state } = items.get(key)!;
      return states.indexOf(state) / (states.length - 1);
    };
    return keys.map((key) => (items.has(key) ? rollUp(key, childrenOf, own) : null));
  }
}
