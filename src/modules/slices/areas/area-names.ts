/** What two names must share to count as one: case, spacing and Unicode composition make no difference. */
export function foldName(name: string): string {
  // Through capitals, so that ß meets SS and a final sigma meets the other.
  return name.normalize('NFC').toUpperCase().toLowerCase().replaceAll(/\s+/g, ' ');
}

/** Keeps the letters of every script, and drops the accents of Latin ones. */
export function slugOf(name: string): string {
  const plain = name
    .toLowerCase()
    .normalize('NFD')
    .replaceAll(/(?<=[a-z])\p{M}+/gu, '')
    .normalize('NFC');
  return plain.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu)?.join('-') ?? 'area';
}

/** Different names can have one slug, as C++ and C# do. */
export function freeSlug(stem: string, taken: ReadonlySet<string>): string {
  let slug = stem;
  for (let suffix = 2; taken.has(slug); suffix++) slug = `${stem}-${suffix}`;
  return slug;
}
