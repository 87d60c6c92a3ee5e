import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import {
  count,
  expectVersion,
  isEmpty,
  Refusal,
  type Context,
  type RawInput,
  type Sighting,
} from '../../../core/index.js';
import { Readings, rebase, requireNoUnreadEdit } from '../../readings/index.js';
import { SourcesService } from '../catalog/sources.service.js';
import type { NodeType } from '../catalog/types.dto.js';
import { TypesService } from '../catalog/types.service.js';
import { applyPatch, readContentPatch } from '../content/content-patch.js';
import type { Content, Snapshot } from '../content/content.js';
import { coerceFields, legacyPart, misfits } from '../content/fit.js';
import { withoutIds } from '../content/identity.js';
import { sectionReport, withDeclaredSections } from '../content/replacement.js';
import { choices, keyOf, nodeName, slug, type NodeName } from '../names.js';
import type { Wanted } from '../transition/change.js';
import { writeGraph } from '../transition/graph-writer.repository.js';
import { prepareChange } from '../transition/prepare.js';
import type { Transition } from '../transition/transition.js';
import { violationsOf } from '../transition/violations.js';
import { WorkItems } from '../work/work-items.js';
import { basisOf, NODE_RULES, nodeSighting, type NodeValues } from './node-readings.js';
import type { NodeWriteInput, SavedNode, SaveNodeInput, SetStateInput, UpdateNodeInput } from './nodes.dto.js';
import { toSummary, type ViewedNode } from './rows.js';
import type { View } from './view.js';
import { WriteScopes, type WriteScope } from './write-scope.js';

const MAX_ID_LENGTH = 300;
const ABOUT = 'about';

/** One node, about to be written. */
interface Target extends WriteScope {
  name: NodeName;
  key: string;
  type?: NodeType;
  /** This is where the node itself lives. Work is never branched, so for work it is main. */
  home: View;
  current?: ViewedNode;
  /** What the write is based on: its caller's copy of the node, unless it sent a version. */
  seen: Partial<NodeValues>;
}

@Injectable()
export class NodeWriter {
  constructor(
    private readonly scopes: WriteScopes,
    private readonly types: TypesService,
    private readonly sources: SourcesService,
    private readonly workItems: WorkItems,
    private readonly readings: Readings,
  ) {}

  async save(context: Context, input: SaveNodeInput): Promise<SavedNode> {
    const target = await this.targetOf(context, input);
    const { name, key, type, current } = target;
    if (!current && input.version) throw goneRefusal(key, input.version);
    await this.sources.get(context, name.source);
    requireUsableId(name.id);
    // Models fill arguments that they do not need with an empty object, which must not wipe what is there.
    const given = input.content && !isEmpty(input.content) ? input.content : undefined;
    const sent = given ?? (type && !current ? {} : undefined);
    const edit = sent && (await this.editFrom(target, null, sent));
    const saved = await this.write(target, { title: input.title, uri: input.uri, content: edit?.content }, sent);
    // A new pointer to nowhere is more often a misspelt type.
    return type || current || input.uri ? saved : { ...saved, notice: pointerNotice(name.kind) };
  }

  async update(context: Context, input: UpdateNodeInput): Promise<SavedNode> {
    const target = await this.targetOf(context, input);
    const current = target.current ?? (await target.home.get(target.key));
    const { title, uri, content: sent } = input;
    if (!sent && title === undefined && uri === undefined) {
      throw new Refusal('invalid', '`content` is required, unless you change `title` or `uri`.');
    }
    const edit = sent && (await this.editFrom(target, target.seen.content ?? current.content, sent));
    return this.write(target, { title, uri, content: edit?.content ?? undefined }, sent, edit?.kept);
  }

  async setState(context: Context, input: SetStateInput): Promise<SavedNode> {
    const target = await this.targetOf(context, input);
    const { name, key, type, home, current, supervision } = target;
    if (!current) await home.get(key);
    // An unknown state is passed on as it was sent, so that the refusal quotes it.
    const state = type?.states.find(({ id }) => id === slug(input.state))?.id ?? input.state;
    const transition = await prepareEdit(target, { nodes: [{ ...name, state, details: supervision?.details }] });
    await writeGraph(context, transition);
    return reply(target, await home.get(key), transition.moves.length > 0 ? 'changed' : 'unchanged');
  }

  async delete(context: Context, input: NodeWriteInput): Promise<SavedNode> {
    const target = await this.targetOf(context, input);
    const { home, key, current, supervision, name, type } = target;
    const node = current ?? (await home.get(key));
    requireNoUnreadEdit({ name: key, current: sightingOf(target, node), seen: target.seen }, NODE_RULES);
    await supervision?.countNode({ key, kind: name.kind, isPointer: !type });
    const transition = await prepareEdit(target, { deletedNodes: [key] });
    await writeGraph(context, transition);
    const links = violationsOf(transition.violations, 'still_linked').length;
    const notices = [links > 0 && `${count(links, 'link')} went with it.`, unbranchedNotice(target)];
    return { ...toSummary(node, home), outcome: 'deleted', notice: noticeOf(notices) };
  }

  private async targetOf(context: Context, input: NodeWriteInput): Promise<Target> {
    const scope = await this.scopes.open(context, input);
    const name = nodeName(input);
    const key = keyOf(name);
    const type = await this.types.find(context, name.kind);
    const home = type?.category === 'work' ? scope.view.main : scope.view;
    const current = await home.find(key);
    if (current) expectVersion(key, current.version, input.version);
    const seen = current ? await basisOf(this.readings, home, current, input.version) : {};
    return { ...scope, name, key, type, home, current, seen };
  }

  /** The content is null for a pointer, which may be sent only empty content. `kept` has the titles of omitted sections that stay. */
  private async editFrom(
    { name, type, supervision, home }: Target,
    current: Content | null,
    sent: RawInput,
  ): Promise<{ content: Content | null; kept?: string[] }> {
    const patch = readContentPatch(sent);
    if (!type) {
      if (isDeepStrictEqual(applyPatch(null, patch), { fields: {} })) return { content: null };
      const types = choices([...(await this.types.all(home.context)).keys()]);
      throw new Refusal(
        'refused',
        `${misfits({ fields: {} }, name.kind, type)[0]} Leave \`content\` out, or use one of the types: ${types}.`,
      );
    }
    const legacy = supervision && legacyPart(patch, type);
    if (legacy)
      throw new Refusal('refused', `Under a run, \`content\` must be in the document format. It has ${legacy}.`);
    const { whole, kept } = withDeclaredSections({ ...patch, fields: coerceFields(patch.fields, type) }, current, type);
    return { content: applyPatch(current, whole), kept };
  }

  private async write(target: Target, parts: Partial<Snapshot>, sent?: RawInput, kept?: string[]): Promise<SavedNode> {
    const { name, key, type, home, current, supervision } = target;
    const edit = current && {
      name: key,
      current: sightingOf(target, current),
      seen: target.seen,
      sent: withoutIds(parts),
    };
    const rebased = edit && rebase(edit, NODE_RULES);
    const { details, workItem } = supervision ?? {};
    const about = workItem === key ? undefined : workItem;
    const workNode = about ? await home.find(about) : undefined;
    const links = workNode ? [{ src: key, relation: ABOUT, dst: workNode.key, details }] : [];
    const transition = await prepareEdit(
      target,
      { nodes: [{ ...name, ...parts, ...(rebased?.notice && rebased.values), details }], links },
      workNode,
    );
    const { refusal, events } = transition;
    if (refusal && sent && isEmpty(sent))
      throw new Refusal('refused', `${refusal.message} Send \`content\` as {"fields": {…}, "document": […]}.`);
    if (refusal) throw refusal;
    if (events.length > 0) {
      await supervision?.countNode({ key, kind: name.kind, isPointer: !type });
      await writeGraph(home.context, transition);
      if (about) await this.workItems.attach(home.context, about, key);
    }
    const node = await home.get(key);
    const saved = sightingOf(target, node);
    await this.readings.wrote(home.context, [{ ...saved, values: rebased?.own ?? saved.values }]);
    const outcome = events.length === 0 ? 'unchanged' : current ? 'changed' : 'added';
    return reply(target, node, outcome, { kept, notice: rebased?.notice });
  }
}

function prepareEdit(
  { home, type, current, supervision }: Target,
  wanted: Wanted,
  other?: ViewedNode,
): Promise<Transition> {
  const known = { types: new Map(type && [[type.id, type]]), nodes: [current ?? [], other ?? []].flat() };
  return prepareChange(home, wanted, { kind: 'edit', run: supervision?.run }, known);
}

function sightingOf({ home }: Target, node: ViewedNode): Sighting {
  return nodeSighting({ ...node, branch: home.branch });
}

function reply(
  target: Target,
  node: ViewedNode,
  outcome: string,
  { kept = [], notice }: { kept?: string[]; notice?: string } = {},
): SavedNode {
  const { home, current } = target;
  const { removedSections, notices } = sectionReport(current?.content, node.content, kept);
  return {
    ...toSummary(node, home),
    outcome,
    removedSections,
    notice: noticeOf([notice, ...notices, unbranchedNotice(target)]),
  };
}

function noticeOf(notices: (string | false | undefined)[]): string | undefined {
  return notices.filter(Boolean).join(' ') || undefined;
}

function goneRefusal(key: string, version: number): Refusal {
  const message = `${key} is not at version ${version}: it was deleted, or never existed. To add it anew, leave \`version\` out.`;
  return new Refusal('conflict', message, { currentVersion: 0 });
}

function unbranchedNotice({ home, view }: Target): string | undefined {
  return home.branch === view.branch ? undefined : 'Work is not branched, so this was written to main.';
}

function pointerNotice(kind: string): string {
  return `'${kind}' is not a node type, so this is a pointer and can hold no content. If you meant a type, delete it and add it again.`;
}

function requireUsableId(id: string): void {
  if (id.length > MAX_ID_LENGTH) throw new Refusal('invalid', `\`id\` must have at most ${MAX_ID_LENGTH} characters.`);
  // Keys are written into the headings and lists of reports.
  if (/[\p{Cc}\p{Zl}\p{Zp}]/u.test(id))
    throw new Refusal('invalid', '`id` must be one line, without control characters.');
}
