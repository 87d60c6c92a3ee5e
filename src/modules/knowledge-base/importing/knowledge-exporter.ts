import { Injectable } from '@nestjs/common';
import { cutPage, groupBy, pageSize, resumeAfter, type Context, type PageInput } from '../../../core/index.js';
import { PersonasService } from '../catalog/personas.service.js';
import { SourcesService } from '../catalog/sources.service.js';
import { TypesService } from '../catalog/types.service.js';
import { contentSizes, linksFrom } from '../graph/listings.repository.js';
import type { Link } from '../graph/rows.js';
import { Views } from '../graph/views.js';
import type { NodeName } from '../names.js';
import type { Catalog } from './catalog-import.js';
import { fingerprint } from './fingerprint.js';
import { valueOf, type NodeValue } from './node-import.js';

const PAGE_CHARACTERS = 4_000_000;

export interface OutgoingNode extends NodeName, NodeValue {
  /** These are the links that start at it. */
  links: Link[];
  fingerprint: string;
}

/** Reads all that an import needs to make the same knowledge again. */
@Injectable()
export class KnowledgeExporter {
  constructor(
    private readonly views: Views,
    private readonly sources: SourcesService,
    private readonly personas: PersonasService,
    private readonly types: TypesService,
  ) {}

  async catalog(context: Context): Promise<Catalog> {
    return {
      ...(await this.sources.list(context)),
      ...(await this.personas.list(context)),
      types: [...(await this.types.all(context)).values()],
    };
  }

  /** Returns them in the order of their keys. A page of long nodes ends early. */
  async nodes(
    context: Context,
    input: PageInput & { branch?: string },
  ): Promise<{ nodes: OutgoingNode[]; cursor?: string }> {
    const view = await this.views.read(context, input.branch);
    const [after] = resumeAfter(input, [''] as [string]);
    const sized = await contentSizes(view, after, pageSize(input) + 1);
    let total = 0;
    const fitting = sized.filter(({ size }) => (total += size) - size < PAGE_CHARACTERS).length;
    const { rows, cursor } = cutPage(sized, { limit: Math.min(fitting, pageSize(input)) }, ({ key }) => [key]);
    const keys = rows.map(({ key }) => key);
    const linksBySource = groupBy(await linksFrom(view, keys), ({ src }) => src);
    const nodes = (await view.nodes(keys)).map((node) => {
      const { source, kind, id, key } = node;
      return {
        source,
        kind,
        id,
        ...valueOf(node),
        links: linksBySource.get(key) ?? [],
        fingerprint: fingerprint(valueOf(node)),
      };
    });
    return { nodes, cursor };
  }
}
