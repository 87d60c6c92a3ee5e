// A small valid file for each import format, with as many of the format's features as fit.
import { stringify } from 'yaml';

/** A file as data, so that values can be swapped, and the way to write it. */
export interface SeedFile {
  path: string;
  data: unknown;
  write(data: any): string;
}

const json = (path: string, data: unknown): SeedFile => ({ path, data, write: (it) => JSON.stringify(it, null, 1) });
const text = (path: string, ...lines: string[]): SeedFile => ({ path, data: lines.join('\n'), write: String });

function jsonLines(path: string, ...data: object[]): SeedFile {
  return { path, data, write: (records: unknown[]) => records.map((record) => JSON.stringify(record)).join('\n') };
}

function yaml(path: string, ...data: object[]): SeedFile {
  return { path, data, write: (documents: unknown[]) => documents.map(asYaml).join('---\n') };
}

function note(path: string, data: object, body = ''): SeedFile {
  return { path, data, write: (properties) => `---\n${asYaml(properties)}---\n${body}` };
}

const asYaml = (value: unknown) => stringify(value, { collectionStyle: 'flow', indent: 1 });

const AT = '2026-03-01T09:30:00Z';
const ISSUES = 'https://github.example/shop/pay/issues';

export const SEED_FILES: Record<string, SeedFile[]> = {
  mmap: [
    json('garden.json', {
      version: 'mmap.v1',
      kind: 'board',
      name: 'Garden',
      nodes: [
        { ref: 'top', title: 'Garden', content: 'South side', bgColor: '#ffeeaa', positionX: 10, positionY: 20 },
        { ref: 'beds', title: 'Beds', parent: 'top', width: 200, height: 80 },
        { ref: 'pond', title: 'Pond', parent: 'top' },
      ],
      edges: [{ source: 'beds', target: 'pond', kind: 'goal', label: 'drains to', direction: 'both', weight: 2 }],
    }),
  ],
  opml: [
    text(
      'garden.opml',
      '<?xml version="1.0"?><opml version="2.0"><head><title>Garden</title></head><body>',
      '<outline text="Beds &amp; pots" _note="Raised&#10;in oak" created="2026">',
      '<outline text="&lt;b&gt;Herbs&lt;/b&gt;" type="link" url="herbs.html"/></outline>',
      '</body></opml>',
    ),
  ],
  freemind: [
    text(
      'garden.mm',
      '<map version="1.0.1"><node ID="top" TEXT="Garden" COLOR="#003300">',
      '<node ID="beds" TEXT="Beds" LINK="#pond"><icon BUILTIN="idea"/><attribute NAME="wood" VALUE="oak"/>',
      '<arrowlink DESTINATION="top" MIDDLE_LABEL="feeds" STARTARROW="Default" COLOR="#ff0000"/></node>',
      '<node ID="pond"><richcontent TYPE="NODE"><html><body><p>Pond</p></body></html></richcontent>',
      '<richcontent TYPE="NOTE"><html><body><ul><li><a href="koi.html">Koi</a></li></ul></body></html></richcontent>',
      '</node></node></map>',
    ),
  ],
  canvas: [
    json('garden.canvas', {
      nodes: [
        { id: 'all', type: 'group', label: 'Garden', x: -20, y: -20, width: 700, height: 200 },
        { id: 'beds', type: 'text', text: '# Beds\nRaised', color: '2', x: 0, y: 0, width: 200, height: 80 },
        { id: 'pond', type: 'file', file: 'pond.md', x: 400, y: 0, width: 200, height: 80 },
      ],
      edges: [{ id: 'e', fromNode: 'beds', toNode: 'pond', toEnd: 'none', label: 'drains to', color: '#ff0000' }],
    }),
  ],
  outline: [
    text('garden.md', '# Garden', 'South side', '## Beds', '- [x] **Herbs** [list](herbs.md)', '  1. Thyme', '> Dry'),
  ],
  jira: [
    text(
      'jira.csv',
      'Summary,Issue key,Issue Type,Status,Resolution,Project name,Labels,Created,Description,Comment,Outward issue link (Blocks)',
      'Pay,PAY-1,Story,Done,Fixed,Shop,web,25/Jan/26 9:30 AM,"h1. Goal\n{code}pay(){code}",25/Jan/26 9:45 AM;qa;Works,PAY-2',
      'Refund,PAY-2,Bug,To Do,,Shop,,26/Jan/26 1:00 PM,* [Policy|policy.html],,',
    ),
  ],
  linear: [
    text(
      'linear.csv',
      'ID,Team,Title,Description,Status,Project,Assignee,Labels,Cycle Number,Created,Completed,Blocked by',
      `OPS-1,Ops,Pay,Take cards,Done,Shop,me,"web, api",3,${AT},${AT},`,
      'OPS-2,Ops,Refund,,Todo,,,,,Sun Mar 01 2026 09:30:00 GMT+0000 (GMT),,OPS-1',
    ),
  ],
  csv: [
    text(
      'tasks.csv',
      'ID,Title,Area,Status,Tags,Assignee,Created,Blocked by,Notes,Priority',
      '1,Pay,Shop,done,"web, api",me,25/01/2026,,"Said ""soon""",high',
      '2,Refund,Shop,open,,,2026-03-01 09:30,1,,low',
    ),
  ],
  github: [
    json('issues.json', [
      { number: 1, url: `${ISSUES}/1`, title: 'Pay', state: 'CLOSED', stateReason: 'COMPLETED', closedAt: AT },
      {
        number: 2,
        url: `${ISSUES}/2`,
        title: 'Refund',
        body: 'In full',
        labels: [{ name: 'web' }],
        assignees: [{ login: 'qa' }],
        comments: [{ author: { login: 'qa' }, body: 'Works', createdAt: AT }],
        blockedBy: [{ number: 1 }],
      },
    ]),
  ],
  beads: [
    jsonLines(
      'issues.jsonl',
      { id: 'bd-1', title: 'Pay', issue_type: 'task', status: 'closed', close_reason: 'Done', closed_at: AT },
      {
        id: 'bd-2',
        title: 'Refund',
        description: 'In full',
        labels: ['web'],
        comments: [{ author: 'qa', text: 'Works', created_at: AT }],
        dependencies: [{ depends_on_id: 'bd-1', type: 'blocks' }],
      },
    ),
  ],
  cards: [
    json('cards.json', [
      { ref: 'A-1', origin: 'throughline:shop', title: 'Pay', status: 'shipped', evidence: 'Paid', verifiedAt: AT },
      {
        ref: 'A-2',
        origin: 'throughline:shop',
        externalKey: 'refund',
        title: 'Refund',
        spec: 'In full',
        area: 'Shop',
        tags: ['web'],
        notes: [{ kind: 'decision', body: 'By card', author: 'qa', at: AT }],
        blockedBy: ['A-1'],
      },
    ]),
  ],
  notes: [
    note(
      'shop/Pay.md',
      { title: 'Pay', tags: ['web'], aliases: ['Checkout'], parent: '[[Refund]]' },
      '# Goal\nSee [[Refund#Steps|refunds]], ![[Refund]] and [this](../Refund%20policy.md).\n```mermaid\ngraph TD\n```',
    ),
    text('Refund.md', '# Refund', '## Steps', 'Undo [[Checkout]].'),
    note('_types/plan.md', {
      throughline: 'type',
      id: 'plan',
      name: 'Plan',
      form: 'structured',
      fields: { aim: 'Aim' },
    }),
    note(
      'manual/plan/launch.md',
      {
        throughline: 'node',
        key: 'manual/plan/launch',
        title: 'Launch',
        fields: { aim: 'Sell' },
        links: [{ relation: 'uses', to: 'manual/component/cart' }],
      },
      '## Goal\nOpen the shop',
    ),
  ],
  backstage: [
    yaml(
      'catalog-info.yaml',
      {
        apiVersion: 'backstage.io/v1alpha1',
        kind: 'Component',
        metadata: { name: 'cart', namespace: 'shop', tags: ['web'], links: [{ url: 'cart.html', title: 'Docs' }] },
        spec: { type: 'service', owner: 'group:default/shop', system: 'shop', providesApis: ['orders'] },
      },
      {
        apiVersion: 'backstage.io/v1alpha1',
        kind: 'API',
        metadata: { name: 'orders', title: 'Orders', description: 'Takes orders' },
        spec: { definition: { $text: './orders.yaml' } },
      },
    ),
  ],
  memory: [
    jsonLines(
      'memory.jsonl',
      { type: 'entity', name: 'Cart', entityType: 'service', observations: ['Holds goods'] },
      { type: 'relation', from: 'Cart', to: 'Orders', relationType: 'sends to' },
    ),
  ],
};
