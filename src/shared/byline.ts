export interface Signature {
  name: string;
  keyName?: string | null;
  byAssistant: boolean;
}

/** Says who did something: "Codex, for Ana" if an assistant or an integration did, and "Ana, via Web app" if she did. */
export function bylineOf({ name, keyName, byAssistant }: Signature): string {
  if (byAssistant) return `${keyName ?? 'An assistant'}, for ${name}`;
  return keyName && keyName !== name ? `${name}, via ${keyName}` : name;
}
