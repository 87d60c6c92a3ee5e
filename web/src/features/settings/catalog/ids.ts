const MAX_LENGTH = 63;

/** An id for a name, in a form that the server stores unchanged. */
export function idFrom(name: string): string {
  const joined = name
    .toLowerCase()
    .normalize('NFC')
    .replaceAll(/[^\p{L}\p{M}\p{N}_]+/gu, '-')
    .replace(/^-/, '');
  return Array.from(joined).slice(0, MAX_LENGTH).join('').replace(/-$/, '');
}

/** Saving replaces whatever has the same id, so a new entry must not take one that is in use. */
export function freeId(name: string, taken: readonly { id: string; name: string | null }[]): string {
  const id = idFrom(name);
  if (!id) throw new Error('The name needs at least one letter or digit.');
  const holder = taken.find((entry) => entry.id === id);
  if (holder) throw new Error(`That name is taken by “${holder.name ?? id}”. Choose another.`);
  return id;
}

/** A state or stage keeps its id when it is relabelled, since items and runs are known to be in it by that. */
export function withIds<Step extends { id: string; label: string | null }>(steps: readonly Step[]): Step[] {
  return steps.map((step) => ({ ...step, id: step.id || step.label || '' }));
}
