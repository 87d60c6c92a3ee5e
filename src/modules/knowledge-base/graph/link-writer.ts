import { Injectable } from '@nestjs/common';
import { Refusal, type Context } from '../../../core/index.js';
import { announce } from '../events.js';
import { choices, CONTAINS, keyOf, nodeName } from '../names.js';
import { NodeWork } from '../work/node-work.js';
import type { Draft } from './draft.js';
import type { LinkInput, SavedLink } from './nodes.dto.js';
import { describeLink, type Link } from './stored-rows.js';
import { WriteScopes, type Supervision } from './write-scope.js';

@Injectable()
export class LinkWriter {
  constructor(
    private readonly scopes: WriteScopes,
    private readonly work: NodeWork,
  ) {}

  async link(context: Context, input: LinkInput): Promise<SavedLink> {
    const { link, home, supervision } = await this.aim(context, input);
    if (link.src === link.dst) throw new Refusal('refused', 'A node cannot link to itself. Choose another `dstId`.');
    const saved = { ...link, branch: home.branch };
    const replaced = await home.linkInSlotOf(link);
    if (replaced?.src === link.src) return { ...saved, notice: 'They were already linked.' };
    if (link.relation === CONTAINS) await requireNoCycle(home, link);

    await home.saveLink(link, supervision?.details);
    announce(context, 'node.linked', { branch: home.branch, keys: [link.src, link.dst], relation: link.relation });
    if (!replaced) return saved;
    return {
      ...saved,
      movedFrom: replaced.src,
      notice: `A node has one parent, so ${link.dst} was moved out of ${replaced.src}.`,
    };
  }

  async unlink(context: Context, input: LinkInput): Promise<SavedLink> {
    const { link, home } = await this.aim(context, input);
    const existing = await home.linkInSlotOf(link);
    if (existing?.src !== link.src) {
      const between = (await home.linksTouching(link.src)).filter(
        ({ src, dst }) => src === link.dst || dst === link.dst,
      );
      throw new Refusal(
        'not_found',
        `There is no link ${describeLink(link)}. Between the two there is: ${choices(between.map(describeLink))}.`,
      );
    }
    await home.deleteLinks([existing]);
    announce(context, 'node.unlinked', { branch: home.branch, keys: [link.src, link.dst], relation: link.relation });
    return { ...link, branch: home.branch };
  }

  private async aim(
    context: Context,
    input: LinkInput,
  ): Promise<{ link: Link; home: Draft; supervision?: Supervision }> {
    const { draft, supervision } = await this.scopes.open(context, input);
    const from = await draft.get(keyOf(nodeName(input)));
    const to = await draft.get(keyOf(nodeName({ source: input.dstSource, kind: input.dstKind, id: input.dstId })));
    // The breakdown of work is no more branched than the work itself.
    const mayBeWork = !draft.isMain && from.state !== null && to.state !== null;
    // A state is not proof: nodes keep theirs when their type is deleted, and are branched from then on.
    const home = mayBeWork && (await this.work.find(context, [from.key, to.key])).length === 2 ? draft.main : draft;
    return { link: { src: from.key, relation: input.relation.toLowerCase(), dst: to.key }, home, supervision };
  }
}

export async function requireNoCycle(draft: Draft, { src, dst }: Link): Promise<void> {
  if (src !== dst && !(await draft.ancestry([src])).some((above) => above.src === dst)) return;
  throw new Refusal('refused', `${dst} already contains ${src}, so that would close a cycle. Unlink them first.`);
}
