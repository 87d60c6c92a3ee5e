import { unique, type Client } from './client.js';

export const markdown = (text: string) => ({ type: 'markdown', text });
export const section = (title: string, ...children: (string | object)[]) => ({
  type: 'section',
  title,
  children: children.map((child) => (typeof child === 'string' ? markdown(child) : child)),
});
export const keyOf = (id: string, kind = 'component') => `manual/${kind}/${id}`;

/** The knowledge tools, on main or in one branch. Nodes are components of the starter set unless a kind is given. */
export class Knowledge {
  constructor(
    readonly client: Client,
    readonly branch?: string,
  ) {}

  args(action: string, more = {}) {
    return { action, kind: 'component', branch: this.branch, ...more };
  }

  write(action: string, more = {}) {
    return this.client.tool('kb_write', this.args(action, more));
  }

  refusal(action: string, more = {}) {
    return this.client.refusal('kb_write', this.args(action, more));
  }

  read(action: string, more = {}) {
    return this.client.tool('kb_read', this.args(action, more));
  }

  add(id: string, content: object = {}, more = {}) {
    return this.write('add_node', { id, content_json: JSON.stringify(content), ...more });
  }

  update(id: string, content: object, more = {}) {
    return this.write('update', { id, content_json: JSON.stringify(content), ...more });
  }

  link(id: string, relation: string, to: string, more = {}) {
    return this.write('link', { id, relation, dst_kind: 'component', dst_id: to, ...more });
  }

  async content(id: string, more = {}) {
    return (await this.read('get', { id, ...more })).content;
  }

  async links(id: string) {
    const { links } = await this.read('neighbours', { id });
    return links.map(({ relation, direction, node }) => `${relation} ${direction} ${node.id}`);
  }

  async ids(more = {}) {
    return (await this.read('find', more)).nodes.map((node) => node.id);
  }

  async open(more = {}) {
    return new Knowledge(
      this.client,
      (await this.client.tool('kb_branch', { action: 'open', name: unique('branch'), ...more })).id,
    );
  }

  /** An action of kb_branch on this branch. */
  do(action: string, more = {}) {
    return this.client.tool('kb_branch', { action, id: this.branch, ...more });
  }

  cannot(action: string, more = {}) {
    return this.client.refusal('kb_branch', { action, id: this.branch, ...more });
  }

  async conflicts() {
    return (await this.do('diff')).conflicts;
  }
}
