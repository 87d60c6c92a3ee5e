import { quote } from '../../core/index.js';
import { RULEBOOK } from '../../modules/skills/index.js';
import { RpcError } from './rpc-error.js';
import type { Toolbox } from './toolbox.js';
import { asMarkdown } from './tools/skills.tools.js';

type Listing = { uri: string; name: string; title: string; mimeType: string };
type Contents = { uri: string; mimeType: string; text: string };

/** The 2025 revisions' code. The SDK of the later one turns it into "invalid params", as that revision asks. */
const RESOURCE_NOT_FOUND = -32_002;

const RESOURCES = RULEBOOK.map((section) => ({
  uri: `throughline://rulebook/${section.slug}`,
  name: section.slug,
  title: section.title,
  mimeType: 'text/markdown',
  text: asMarkdown(section),
}));

export function listResources(toolbox: Toolbox): { resources: Listing[] } {
  return { resources: offeredTo(toolbox).map(({ text: _text, ...listing }) => listing) };
}

export function readResource(toolbox: Toolbox, { uri }: { uri: string }): { contents: Contents[] } {
  const resource = offeredTo(toolbox).find((candidate) => candidate.uri === uri);
  if (resource) return { contents: [{ uri, mimeType: resource.mimeType, text: resource.text }] };
  throw new RpcError(RESOURCE_NOT_FOUND, `There is no resource ${quote(uri)}. Take a \`uri\` from resources/list.`, {
    uri,
  });
}

/** The rulebook is for those who could also read it with the tool. */
function offeredTo(toolbox: Toolbox): typeof RESOURCES {
  return toolbox.list().some((tool) => tool.name === 'get_doc') ? RESOURCES : [];
}
