import { count, Refusal } from '../../../core/index.js';
import { describeLink } from '../../items/index.js';
import type { DocumentNode, FlatDocument, Format, MapDocument, TreeNode } from './read.dto.js';

export function requireFormatFits(detail: unknown, format: Format): void {
  if (detail !== 'style' || format === 'json') return;
  throw new Refusal('invalid', '`detail` "style" comes only as JSON. Leave `format` out.');
}

export function inFormat(document: FlatDocument, format: Format): MapDocument {
  if (format === 'json') return document;
  const { nodes, edges, ...heading } = document;
  if (format === 'markdown') return { ...heading, markdown: toMarkdown(document) };
  return { ...heading, roots: nest(nodes), crossRefs: edges.map(({ id, ...edge }) => ({ edgeId: id, ...edge })) };
}

/** Nesting says what `parent` and the geometry would, except for a node whose parent was not read. */
function nest(nodes: readonly DocumentNode[]): TreeNode[] {
  const byId = new Map<string | undefined, TreeNode>();
  for (const { positionX: _x, positionY: _y, width: _width, height: _height, ...node } of nodes) {
    byId.set(node.id, { ...node, children: [] });
  }
  const roots: TreeNode[] = [];
  for (const node of byId.values()) {
    const parent = byId.get(node.parent);
    if (parent) delete node.parent;
    (parent?.children ?? roots).push(node);
  }
  return roots;
}

function toMarkdown({ name, desc, skills, path = [], missing = [], nodes, edges }: FlatDocument): string {
  const titles = new Map(nodes.map((node) => [node.id, node.title]));
  const links = edges.map(({ source, target, label }) => {
    return `- ${titles.get(source) ?? source} → ${titles.get(target) ?? target}${label ? `: ${label}` : ''}`;
  });
  const parts = [
    `# ${name}`,
    desc && `> ${desc}`,
    skills.length > 0 && `Skills in force: ${skills.join(', ')}`,
    path.length > 0 && `Under: ${path.map((block) => block.title).join(' › ')}`,
    nodes.length > 0
      ? nest(nodes)
          .flatMap((root) => outline(root, ''))
          .join('\n')
      : links.length === 0 && 'No blocks.',
    links.length > 0 && `## Cross links\n\n${links.join('\n')}`,
    missing.length > 0 && `Not on this map: ${missing.join(', ')}`,
  ];
  return parts.filter(Boolean).join('\n\n');
}

/** Bodies are quoted, so that a list or heading in one cannot pass for part of the map. */
function outline(node: TreeNode, indent: string): string[] {
  const description = node.metaDescription ? ` — ${node.metaDescription}` : '';
  const length = node.contentLength ? ` (body of ${count(node.contentLength, 'character')})` : '';
  const body = node.content?.split(/\r\n?|\n/).map((line) => `${indent}  > ${line}`) ?? [];
  const links = node.links?.map((link) => `${indent}  (${describeLink(link)})`) ?? [];
  const children = node.children.flatMap((child) => outline(child, `${indent}  `));
  return [`${indent}- ${node.title}${description}${length} [${node.id}]`, ...links, ...body, ...children];
}
