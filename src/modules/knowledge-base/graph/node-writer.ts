import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { count, expectVersion, isEmpty, Refusal, type Context, type RawInput } from '../../../core/index.js';
import { SourcesService } from '../catalog/sources.service.js';
import type { NodeType } from '../catalog/types.dto.js';
import { TypesService } from '../catalog/types.service.js';
import { applyPatch, readContentPatch } from '../content/content-patch.js';
import { snapshotOf, type Content, type Snapshot } from '../content/content.js';
import { coerceFields, legacyPart, misfits } from '../content/fit.js';
import { announce } from '../events.js';
import { choices, keyOf, nodeName, type NodeName } from '../names.js';
import { NodeWork } from '../work/node-work.js';
import { WorkItems } from '../work/work-items.js';
import type { Draft } from './draft.js';
import { toSummary } from './neighbours.js';
import type { NodeWriteInput, SavedNode, SaveNodeInput, SetStateInput, UpdateNodeInput } from './nodes.dto.js';
import type { ViewedNode } from './view.js';
import { WriteScopes, type WriteScope } from './write-scope.js';

const MAX_ID_LENGTH = 300;
const ABOUT = 'about';

/** One node, about to be written. */
interface Target extends WriteScope {
  name: NodeName;
  key: string;
  type?: NodeType;
  /** Where the node itself lives: work is never branched, so for work this is main. */
  home: Draft;
  current?: ViewedNode;
}

@Injectable()
export class NodeWriter {
  constructor(
    private readonly scopes: WriteScopes,
    private readonly types: TypesService,
    private readonly sources: SourcesService,
    private readonly work: NodeWork,
    private readonly workItems: WorkItems,
  ) {}

  async save(context: Context, input: SaveNodeInput): Promise<SavedNode> {
    const target = await this.aim(context, input);
    const { name, type, current } = target;
    await this.sources.get(context, name.source);
    requireUsableId(name.id);
    // Models fill arguments that they do not need with an empty object, which must not wipe what is there.
    const given = input.content && !isEmpty(input.content) ? input.content : undefined;
    const sent = given ?? (type && !current ? {} : undefined);
    const saved = await this.write(target, {
      title: input.title ?? current?.title ?? name.id,
      uri: input.uri ?? current?.uri ?? null,
      content: sent ? await this.contentFrom(target, null, sent) : (current?.content ?? null),
    });
    // A new pointer to nowhere is more often a misspelt type.
    return type || current || input.uri ? saved : { ...saved, notice: pointerNotice(name.kind) };
  }

  async update(context: Context, input: UpdateNodeInput): Promise<SavedNode> {
    const target = await this.aim(context, input);
    const current = target.current ?? (await target.home.get(target.key));
    const { title = current.title, uri = current.uri, content } = input;
    if (!content && input.title === undefined && input.uri === undefined) {
      throw new Refusal('invalid', '`content` is required, unless you change `title` or `uri`.');
    }
    return this.write(target, {
      title,
      uri,
      content: content ? await this.contentFrom(target, current.content, content) : current.content,
    });
  }

  async setState(context: Context, input: SetStateInput): Promise<SavedNode> {
    const target = await this.aim(context, input);
    const node = target.current ?? (await target.home.get(target.key));
    const moved = await this.work.step(context, node, input.state, target.supervision);
    return this.reply(target, moved ? 'changed' : 'unchanged');
  }

  async delete(context: Context, input: NodeWriteInput): Promise<SavedNode> {
    const target = await this.aim(context, input);
    const { home, key, current, supervision, name, type } = target;
    const node = current ?? (await home.get(key));
    await supervision?.countNode({ key, kind: name.kind, isPointer: !type });
    const links = await home.deleteNode(node);
    announce(context, 'node.deleted', { branch: home.branch, keys: [key], title: node.title });
    const notices = [links > 0 && `${count(links, 'link')} went with it.`, unbranchedNotice(target)];
    return { ...toSummary(node, home), outcome: 'deleted', notice: notices.filter(Boolean).join(' ') || undefined };
  }

  private async aim(context: Context, input: NodeWriteInput): Promise<Target> {
    const scope = await this.scopes.open(context, input);
    const name = nodeName(input);
    const key = keyOf(name);
    const type = await this.types.find(context, name.kind);
    const home = type?.category === 'work' ? scope.draft.main : scope.draft;
    const current = await home.find(key);
    if (current) expectVersion(key, current.version, input.version);
    return { ...scope, name, key, type, home, current };
  }

  private async contentFrom(
    { name, type, supervision, home }: Target,
    current: Content | null,
    sent: RawInput,
  ): Promise<Content | null> {
    const patch = readContentPatch(sent);
    if (!type) {
      // Models fill arguments that they do not need with an empty object.
      if (isDeepStrictEqual(applyPatch(null, patch), { fields: {} })) return current;
      const types = choices([...(await this.types.all(home.context)).keys()]);
      throw new Refusal(
        'refused',
        `${misfits({ fields: {} }, name.kind, type)[0]} Leave \`content\` out, or use one of the types: ${types}.`,
      );
    }
    const legacy = supervision && legacyPart(patch, type);
    if (legacy)
      throw new Refusal('refused', `Under a run, \`content\` must be in the document format. It has ${legacy}.`);
    const content = applyPatch(current, { ...patch, fields: coerceFields(patch.fields, type) });
    const problems = misfits(content, name.kind, type);
    if (problems.length === 0) return content;
    const remedy = isEmpty(sent) ? ['Send `content` as {"fields": {…}, "document": […]}.'] : [];
    throw new Refusal('refused', [...problems, ...remedy].join(' '));
  }

  private async write(target: Target, snapshot: Snapshot): Promise<SavedNode> {
    const { name, key, type, home, current, supervision } = target;
    if (current && isDeepStrictEqual(snapshot, snapshotOf(current))) return this.reply(target, 'unchanged');
    await supervision?.countNode({ key, kind: name.kind, isPointer: !type });
    const state = current?.state ?? type?.states[0]?.id ?? null;
    const details = { ...current?.details, ...supervision?.details };
    await home.saveNode({ ...name, ...snapshot, key, state, details, version: (current?.version ?? 0) + 1 });
    await this.linkToWork(target);
    announce(home.context, 'node.saved', {
      branch: home.branch,
      keys: [key],
      title: snapshot.title,
      run: supervision?.run,
    });
    return this.reply(target, current ? 'changed' : 'added');
  }

  private async linkToWork({ key, home, supervision }: Target): Promise<void> {
    const dst = supervision?.workItem;
    if (!dst || dst === key) return;
    if (await home.find(dst)) await home.saveLink({ src: key, relation: ABOUT, dst }, supervision.details);
    await this.workItems.attach(home.context, dst, key);
  }

  private async reply(target: Target, outcome: string): Promise<SavedNode> {
    const { key, home } = target;
    return { ...toSummary(await home.get(key), home), outcome, notice: unbranchedNotice(target) };
  }
}

function unbranchedNotice({ home, draft }: Target): string | undefined {
  return home.branch === draft.branch ? undefined : 'Work is not branched, so this was written to main.';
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
