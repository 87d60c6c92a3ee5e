import { randomUUID } from 'node:crypto';
import { quote, Refusal } from '../../../core/index.js';
import type { Edge, EdgeKind, EdgeLook } from '../edges/edges.dto.js';
import { pairKey, savedAsDashed, whyNotSolid } from '../edges/link-rules.js';
import type { AppliedMap, MapFragment, NewEdge, NewNode } from './apply.dto.js';

/** What is on the map already, as far as the caller may name it. */
export interface Ground {
  has(blockId: string): boolean;
  parentOf(blockId: string): string | null | undefined;
  /** The id of the link that joins two blocks. */
  linkBetween(a: string, b: string): string | undefined;
}

export type PlannedEdge = Omit<Edge, 'boardId'>;

/** Checks a document against the rules of a map and gives everything in it an id, without writing anything. */
export class FragmentPlan {
  readonly blocks: { id: string; node: NewNode }[] = [];
  readonly edges: PlannedEdge[] = [];
  /** The parent that the document gives a block, new or already on the map. */
  readonly parents = new Map<string, string>();

  private readonly blockIds = new Map<string, string>();
  private readonly edgeIds = new Map<string, string>();
  private readonly parentLinks = new Map<string, string>();
  private readonly pairs = new Map<string, string>();
  private readonly notices: string[] = [];

  constructor(
    { nodes, edges }: MapFragment,
    private readonly ground: Ground,
  ) {
    if (nodes.length + edges.length === 0)
      throw new Refusal('invalid', '`document` has no nodes and no edges. Send some.');
    // Three passes, since a ref may be used before it is declared, and `parent` outranks an edge.
    const refs = nodes.map((node, index) => this.addBlock(node, `document.nodes[${index}]`));
    nodes.forEach((node, index) => this.addParentLink(node, refs[index]!, `document.nodes[${index}].parent`));
    edges.forEach((edge, index) => this.addEdge(edge, `document.edges[${index}]`));
  }

  get reply(): AppliedMap {
    return {
      nodes: Object.fromEntries(this.blockIds),
      edges: Object.fromEntries(this.edgeIds),
      parentLinks: Object.fromEntries(this.parentLinks),
      notices: this.notices.length > 0 ? this.notices : undefined,
    };
  }

  readonly parentOf = (id: string): string | null => this.parents.get(id) ?? this.ground.parentOf(id) ?? null;

  private addBlock(node: NewNode, path: string): string {
    const ref = node.ref ?? node.id;
    if (ref === undefined) throw new Refusal('invalid', `\`${path}.ref\` is required: any short name, such as "n1".`);
    if (this.blockIds.has(ref)) throw repeatedRef(path, ref);
    const id = randomUUID();
    this.blockIds.set(ref, id);
    this.blocks.push({ id, node });
    return ref;
  }

  private addParentLink({ parent, parentLink }: NewNode, ref: string, path: string): void {
    if (parent === undefined) return;
    const [source, target] = [this.resolve(parent, path), this.blockIds.get(ref)!];
    if (whyNotSolid(this.parentOf, source, target)) {
      throw new Refusal(
        'refused',
        `\`${path}\` ${quote(parent)} closes a cycle: ${quote(ref)} would hang under itself. Choose another parent.`,
      );
    }
    this.parentLinks.set(ref, this.link({ ...parentLink, source, target, kind: 'default' }, path));
  }

  private addEdge(
    { ref: ownRef, id, source: from, target: to, kind = 'default', ...look }: NewEdge,
    path: string,
  ): void {
    const ref = ownRef ?? id ?? `${from}->${to}`;
    const [source, target] = [this.resolve(from, `${path}.source`), this.resolve(to, `${path}.target`)];
    if (source === target) throw new Refusal('refused', `\`${path}\` links ${quote(from)} to itself. Remove it.`);
    const earlier = this.pairs.get(pairKey(source, target)) ?? this.ground.linkBetween(source, target);
    if (earlier) {
      throw new Refusal(
        'conflict',
        `\`${path}\` joins ${quote(from)} and ${quote(to)}, as ${earlier} already does. Two blocks share one link; remove it.`,
      );
    }
    if (this.edgeIds.has(ref)) throw repeatedRef(path, ref);
    const obstacle = kind === 'default' ? whyNotSolid(this.parentOf, source, target) : undefined;
    if (obstacle) this.notices.push(savedAsDashed(`The link ${quote(ref)}`, obstacle));
    this.edgeIds.set(ref, this.link({ ...look, source, target, kind: obstacle ? 'goal' : kind }, path));
  }

  private link(edge: EdgeLook & { source: string; target: string; kind: EdgeKind }, path: string): string {
    const id = randomUUID();
    this.edges.push({ ...edge, id });
    this.pairs.set(pairKey(edge.source, edge.target), `\`${path}\``);
    if (edge.kind === 'default') this.parents.set(edge.target, edge.source);
    return id;
  }

  private resolve(name: string, path: string): string {
    const id = this.blockIds.get(name) ?? (this.ground.has(name.toLowerCase()) ? name.toLowerCase() : undefined);
    if (id) return id;
    throw new Refusal(
      'invalid',
      `\`${path}\` ${quote(name)} is neither a ref in this document nor a block that you can reach on this map.`,
    );
  }
}

function repeatedRef(path: string, ref: string): Refusal {
  return new Refusal('invalid', `\`${path}\` repeats the ref ${quote(ref)}. Give each its own.`);
}
