import { Injectable } from '@nestjs/common';
import { Refusal, type Context } from '../../../core/index.js';
import { choices, keyOf, nodeName } from '../names.js';
import { changeGraph } from '../transition/prepare.js';
import { NodeWork } from '../work/node-work.js';
import type { Details } from './node.entity.js';
import type { LinkInput, SavedLink } from './nodes.dto.js';
import { linkInSlotOf, linksTouching } from './overlay.repository.js';
import { describeLink, endsOf, type Link, type StoredNode } from './rows.js';
import type { View } from './view.js';
import { WriteScopes } from './write-scope.js';

@Injectable()
export class LinkWriter {
  constructor(
    private readonly scopes: WriteScopes,
    private readonly work: NodeWork,
  ) {}

  async link(context: Context, input: LinkInput): Promise<SavedLink> {
    const { link, ends, home, details } = await this.targetOf(context, input);
    const saved = { ...link, branch: home.branch };
    const replaced = await linkInSlotOf(home, link);
    if (replaced?.src === link.src) return { ...saved, notice: 'They were already linked.' };
    await changeGraph(home, { links: [{ ...link, details }] }, { kind: 'edit' }, { nodes: ends });
    if (!replaced) return saved;
    return {
      ...saved,
      movedFrom: replaced.src,
      notice: `A node has one parent, so ${link.dst} was moved out of ${replaced.src}.`,
    };
  }

  async unlink(context: Context, input: LinkInput): Promise<SavedLink> {
    const { link, home } = await this.targetOf(context, input);
    if ((await linkInSlotOf(home, link))?.src !== link.src) {
      const between = (await linksTouching(home, [link.src])).filter((other) => endsOf(other).includes(link.dst));
      throw new Refusal(
        'not_found',
        `There is no link ${describeLink(link)}. Between the two there is: ${choices(between.map(describeLink))}.`,
      );
    }
    await changeGraph(home, { deletedLinks: [link] }, { kind: 'edit' });
    return { ...link, branch: home.branch };
  }

  private async targetOf(
    context: Context,
    input: LinkInput,
  ): Promise<{ link: Link; ends: StoredNode[]; home: View; details?: Details }> {
    const { view, supervision } = await this.scopes.open(context, input);
    const from = await view.get(keyOf(nodeName(input)));
    const to = await view.get(keyOf(nodeName({ source: input.dstSource, kind: input.dstKind, id: input.dstId })));
    // A link between two work items lives on main, as they do.
    const mayBeWork = !view.isMain && from.state !== null && to.state !== null;
    // A state is not proof: nodes keep theirs when their type is deleted, and are branched from then on.
    const home = mayBeWork && (await this.work.find(context, [from.key, to.key])).length === 2 ? view.main : view;
    const link = { src: from.key, relation: input.relation.toLowerCase(), dst: to.key };
    return { link, ends: [from, to], home, details: supervision?.details };
  }
}
