import { to } from '~/api';
import type { Destination } from '~/ui';
import { inBranch } from './paths';

/** The views of the knowledge base. Going between them stays in the branch that the address names. */
export function knowledgeTabs(): (Destination & { end?: boolean })[] {
  const { pathname, search } = location;
  const branch = new URLSearchParams(search).get('branch');
  const isBrowsing = /^\/w\/[^/]+\/knowledge\/(nodes|new)\b/.test(pathname);
  return [
    { name: 'Browse', path: inBranch(to('knowledge'), branch), end: !isBrowsing },
    { name: 'Work', path: inBranch(to('knowledge', 'work'), branch) },
    { name: 'Branches', path: inBranch(to('knowledge', 'branches'), branch) },
    { name: 'Chats', path: inBranch(to('knowledge', 'chats'), branch) },
  ];
}
