import { useSearchParams } from 'react-router';
import { to } from '~/api';

export const MAIN = 'main';

/** The branch in the address, or undefined on main. */
export function useBranch(): string | undefined {
  const branch = useSearchParams()[0].get('branch');
  return branch && branch !== MAIN ? branch : undefined;
}

export function inBranch(path: string, branch?: string | null, more: Record<string, string | undefined> = {}): string {
  const entries = Object.entries({ ...more, branch }).filter((entry): entry is [string, string] => !!entry[1]);
  return entries.length > 0 ? `${path}?${new URLSearchParams(entries)}` : path;
}

export function nodePath(key: string, branch?: string, more?: Record<string, string>): string {
  const parts = key.split('/');
  // A browser would tidy such segments away, so an id that has one goes as a single segment.
  const isFragile = parts.some((part) => /^\.{0,2}$/.test(part));
  const segments = isFragile ? Object.values(nameOf(key)) : parts;
  return inBranch(to('knowledge', 'nodes', ...segments), branch, more);
}

export function nameOf(key: string): { source: string; kind: string; id: string } {
  const [source = '', kind = '', ...id] = key.split('/');
  return { source, kind, id: id.join('/') };
}
