/** The scopes that a reader has, each with the time from which they see its changes: milliseconds since 1970. */
export type Scopes = Readonly<Record<string, number>>;

/** The scopes in which the reader sees a change that was made at this time. */
export function scopesAt(scopes: Scopes, at: string): string[] {
  const time = Date.parse(at);
  return Object.keys(scopes).filter((scope) => scopes[scope]! <= time);
}
