import { isDeepStrictEqual as same } from 'node:util';
import type { Client } from '../../support/client.js';
import type { Dice, Model, Move } from './move.js';

/** Undefined where there is no such node. */
type Node = { title: string; owner: string } | undefined;

interface Branch {
  id: string;
  status: 'open' | 'merged' | 'abandoned';
  /** Each node that it has touched: as it has it, and as main had it then. */
  touched: Map<string, { own: Node; base: Node }>;
}

const IDS = ['a', 'b', 'c'];

/** Nodes on main and in branches, merged field by field. Links in branches have their model in test/knowledge. */
export class KnowledgeModel implements Model {
  private readonly main = new Map<string, Node>();
  private readonly branches: Branch[] = [];

  constructor(
    private readonly dice: Dice,
    private readonly admin: Client,
  ) {}

  readonly moves: Model['moves'] = {
    saveNode: () => {
      const node = this.someNode();
      return this.write(asInput(node), () => node, { mustExist: false });
    },

    updateNode: () => {
      const patch = this.dice.some(this.someNode());
      return this.write(asInput(patch), (current) => ({ ...current, ...patch }));
    },

    deleteNode: () => this.write({}, () => undefined),

    openBranch: () => {
      if (this.open.length >= 2) return undefined;
      const id = this.dice.word('branch');
      return {
        input: { name: id },
        apply: () => {
          this.branches.push({ id, status: 'open', touched: new Map() });
          return { id, status: 'open' };
        },
      };
    },

    mergeBranch: () => {
      const branch = this.someBranch();
      // A merge is worth trying once the branch has something in it.
      if (!branch || (branch.touched.size === 0 && !this.dice.oneIn(4))) return undefined;
      const force = this.dice.oneIn(3);
      const results = [...branch.touched].map(([id, { own, base }]) => ({
        id,
        ...merge(base, this.main.get(id), own),
      }));
      return {
        input: { id: branch.id, force },
        refusals: { ...closed(branch), 'with main': !force && results.some(({ clashes }) => clashes) },
        apply: () => {
          for (const { id, node } of results) this.main.set(id, node);
          branch.touched.clear();
          return become(branch, 'merged');
        },
      };
    },

    abandonBranch: () => {
      const branch = this.someBranch();
      if (!branch || this.dice.oneIn(2)) return undefined;
      return { input: { id: branch.id }, refusals: closed(branch), apply: () => become(branch, 'abandoned') };
    },

    reopenBranch: () => {
      const abandoned = this.branches.find(({ status }) => status === 'abandoned');
      const branch = abandoned ?? this.dice.pick(this.branches);
      if (!branch) return undefined;
      return {
        input: { id: branch.id },
        refusals: { 'never reopens': branch.status === 'merged', 'is already open': branch.status === 'open' },
        apply: () => become(branch, 'open'),
      };
    },
  };

  async states() {
    const sides = [undefined, ...this.branches.filter(({ status }) => status !== 'merged')];
    const reads = sides.map(
      (side, n) => `n${n}: nodes(branch: "${side?.id ?? 'main'}") { nodes { id title content } }`,
    );
    const data = await this.admin.data(`{ ${reads.join(' ')} }`);
    const found = sides.map((_side, n) =>
      Object.fromEntries(data[`n${n}`].nodes.map(({ id, title, content }) => [id, { title, ...content.fields }])),
    );
    const expected = sides.map((side) => Object.fromEntries(IDS.map((id) => [id, this.shown(side, id)])));
    return { found, expected };
  }

  private get open() {
    return this.branches.filter(({ status }) => status === 'open');
  }

  private someBranch() {
    return this.dice.pick(this.dice.oneIn(6) ? this.branches : this.open);
  }

  /** From few values, so that the two sides also come to agree. */
  private someNode() {
    return { title: this.dice.pick(['One', 'Two', 'Three']), owner: this.dice.pick(['x', 'y', 'z']) };
  }

  private shown(branch: Branch | undefined, id: string) {
    return branch?.touched.has(id) ? branch.touched.get(id).own : this.main.get(id);
  }

  private write(input: object, change: (current: Node) => Node, { mustExist = true } = {}): Move {
    const [id, branch] = [this.dice.pick(IDS), this.dice.oneIn(3) ? undefined : this.someBranch()];
    const current = this.shown(branch, id);
    return {
      input: { source: 'manual', kind: 'component', id, ...(branch && { branch: branch.id }), ...input },
      refusals: { ...closed(branch), ...(mustExist && { 'There is no node': !current }) },
      apply: () => {
        const [own, onMain] = [change(current), this.main.get(id)];
        if (same(own, current)) return { outcome: 'unchanged' };
        if (!branch) this.main.set(id, own);
        else if (same(own, onMain)) branch.touched.delete(id);
        else branch.touched.set(id, { base: onMain, ...branch.touched.get(id), own });
        if (!own) return { outcome: 'deleted' };
        return { outcome: current ? 'changed' : 'added' };
      },
    };
  }
}

const asInput = ({ title, owner }: Partial<Node>) => ({
  ...(title && { title }),
  ...(owner && { content: { fields: { owner } } }),
});

const closed = (branch?: Branch) => ({ 'takes no more changes': branch && branch.status !== 'open' });

function become(branch: Branch, status: Branch['status']) {
  branch.status = status;
  return { status };
}

/** Three-way. Where the sides clash the result is the branch's, as under `force`. */
function merge(base: Node, main: Node, own: Node): { node: Node; clashes: boolean } {
  if (same(own, main) || (own && same(own, base))) return { node: main, clashes: false };
  if (!base || !main || !own) return { node: own, clashes: !same(main, base) };
  const changed = Object.keys(own).filter((field) => own[field] !== base[field]);
  return {
    node: { ...main, ...Object.fromEntries(changed.map((field) => [field, own[field]])) },
    clashes: changed.some((field) => ![base[field], own[field]].includes(main[field])),
  };
}
