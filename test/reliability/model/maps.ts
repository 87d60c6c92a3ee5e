import assert from 'node:assert/strict';
import type { Client } from '../../support/client.js';
import { fragment } from '../../support/maps.js';
import type { Dice, Model } from './move.js';

interface Link {
  /** Unknown for a link that re-hanging made, until the map is next read. */
  id?: string;
  source: string;
  target: string;
  kind: string;
}

const KINDS = ['default', 'goal'];
const MAP = `query ($id: ID!) { board(id: $id) { blocks { id title content parentId } edges { id source target kind } } }`;
const byId = (rows) => Object.fromEntries(rows.map(({ id, ...row }) => [id, row]));

/** One map: blocks, and links of which the solid ones make a tree. */
export class MapModel implements Model {
  private readonly blocks = new Map<string, { title: string; content: string }>();
  private links: Link[] = [];
  private readonly deleted = { block: [] as string[], link: [] as string[] };

  constructor(
    private readonly dice: Dice,
    private readonly admin: Client,
    private readonly boardId: string,
  ) {}

  readonly moves: Model['moves'] = {
    applyMap: () => {
      const parent = this.dice.oneIn(4) ? undefined : this.someBlock();
      const loops = this.dice.oneIn(6);
      const [upper, lower] = [1, 2].map(() => ({ title: this.dice.word('block'), content: '' }));
      const nodes = [
        { ref: 'lower', ...lower, parent: 'upper' },
        { ref: 'upper', ...upper, parent: loops ? 'lower' : parent },
      ];
      return {
        input: { id: this.boardId, document: fragment(nodes) },
        refusals: { 'closes a cycle': loops, 'neither a ref': !loops && parent && !this.blocks.has(parent) },
        apply: ({ nodes: ids }) => {
          this.blocks.set(ids.upper, upper).set(ids.lower, lower);
          this.hang(ids.lower, ids.upper);
          if (parent) this.hang(ids.upper, parent);
        },
      };
    },

    updateBlock: () => {
      const id = this.someBlock();
      if (!id) return undefined;
      const relatives = [...this.blocks.keys()].filter((other) => this.isWithin(other, id) || this.between(id, other));
      const patch = this.dice.some({
        title: this.dice.word('title'),
        content: this.dice.word('body'),
        parentId: (this.dice.oneIn(2) && this.dice.pick(relatives)) || this.someBlock(),
      });
      const { parentId, ...texts } = patch;
      return {
        input: { id, patch },
        refusals: {
          'is not a block': !this.blocks.has(id),
          'reach on the same map': parentId && !this.blocks.has(parentId),
          'would close a cycle': parentId && this.isWithin(parentId, id),
        },
        apply: () => {
          Object.assign(this.blocks.get(id), texts);
          if (parentId) this.hang(id, parentId);
          return { id };
        },
      };
    },

    deleteBlock: () => {
      const id = this.someBlock();
      if (!id) return undefined;
      return {
        input: { id },
        refusals: { 'is not a block': !this.blocks.has(id) },
        apply: ({ orphaned }) => {
          const children = [...this.blocks.keys()].filter((block) => this.parentOf(block) === id);
          assert.deepEqual(new Set(orphaned.map((child) => child.id)), new Set(children));
          this.blocks.delete(id);
          this.deleted.block.push(id);
          this.cut((link) => link.source === id || link.target === id);
        },
      };
    },

    createEdge: () => {
      const [source, target, kind] = [this.someBlock(), this.someBlock(), this.dice.pick(KINDS)];
      if (!source) return undefined;
      return {
        input: { sourceId: source, targetId: target, kind },
        refusals: {
          'is not a block': !this.blocks.has(source),
          'reach on the same map': !this.blocks.has(target),
          'cannot link to itself': source === target,
          'already joined': this.between(source, target),
        },
        apply: ({ id }) => {
          this.links.push({ id, source, target, kind: this.mayHang(target, source) ? kind : 'goal' });
          return { kind: this.links.at(-1).kind };
        },
      };
    },

    updateEdge: () => {
      const [{ id, link }, kind] = [this.someLink(), this.dice.pick(KINDS)];
      if (!id) return undefined;
      return {
        input: { id, patch: { kind } },
        refusals: { 'is not a link': !link },
        apply: () => {
          if (kind === 'goal' || this.mayHang(link.target, link.source)) link.kind = kind;
          return { kind: link.kind };
        },
      };
    },

    deleteEdge: () => {
      const { id, link } = this.someLink();
      if (!id) return undefined;
      return { input: { id }, refusals: { 'is not a link': !link }, apply: () => this.cut((other) => other === link) };
    },
  };

  async states() {
    const { blocks, edges } = (await this.admin.data(MAP, { id: this.boardId })).board;
    const expected = [...this.blocks].map(([id, block]) => ({ id, ...block, parentId: this.parentOf(id) ?? null }));
    for (const link of this.links)
      link.id ??= edges.find(({ source, target }) => source === link.source && target === link.target)?.id;
    return { found: byId([...blocks, ...edges]), expected: byId([...expected, ...this.links]) };
  }

  /** Mostly among the newest few, so that they meet often. Now and then, one that is gone. */
  private someBlock() {
    const gone = this.deleted.block.length > 0 && this.dice.oneIn(8);
    return this.dice.pick(gone ? this.deleted.block : [...this.blocks.keys()].slice(-7));
  }

  private someLink() {
    const id = this.dice.pick(this.dice.oneIn(6) ? this.deleted.link : this.links.slice(-7).map((link) => link.id));
    return { id, link: this.links.find((link) => link.id === id) };
  }

  private parentOf(id: string) {
    return this.links.find(({ target, kind }) => target === id && kind === 'default')?.source;
  }

  private isWithin(id: string | undefined, top: string) {
    return id !== undefined && (id === top || this.isWithin(this.parentOf(id), top));
  }

  private mayHang(child: string, parent: string) {
    return !this.parentOf(child) && !this.isWithin(parent, child);
  }

  private between(a: string, b: string) {
    return this.links.find(({ source, target }) => (source === a && target === b) || (source === b && target === a));
  }

  /** A link that the two already share becomes the solid one. */
  private hang(child: string, parent: string) {
    const shared = this.between(child, parent);
    this.cut((link) => link !== shared && link.target === child && link.kind === 'default');
    const solid = { source: parent, target: child, kind: 'default' };
    if (shared) Object.assign(shared, solid);
    else this.links.push(solid);
  }

  private cut(isCut: (link: Link) => boolean) {
    this.deleted.link.push(...this.links.filter(isCut).map(({ id }) => id));
    this.links = this.links.filter((link) => !isCut(link));
  }
}
