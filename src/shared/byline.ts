export interface Signature {
  name: string;
  keyName?: string | null;
  byAssistant: boolean;
}

/** Says who did something: "Codex, for Owner" if an assistant or an integration did, and "Owner, via Web app" if a person did. */
export function bylineOf({ name, keyName, byAssistant }: Signature): string {
  if (byAssistant) return `${keyName ?? 'An assistant'}, for ${name}`;
  return keyName && keyName !== name ? `${name}, via ${keyName}` : name;
}
