/** The slug in the address, which is the one place that says which workspace a page is on. */
export function currentWorkspace(): string {
  return /^\/w\/([\w-]+)/.exec(location.pathname)?.[1] ?? '';
}

/** The address of a page of this workspace, such as `to('cards', ref)`. Each part is escaped. */
export function to(...parts: (string | number)[]): string {
  return ['/w', currentWorkspace(), ...parts.map(encodeURIComponent)].join('/');
}
