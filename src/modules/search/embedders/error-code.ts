/** Returns the system's code for a failure, as " (ECONNREFUSED)". Unlike a message, it cannot hold an address or a key. */
export function codeInBrackets(error: unknown): string {
  const { code, cause } = error as { code?: unknown; cause?: { code?: unknown } };
  const found = cause?.code ?? code;
  return typeof found === 'string' ? ` (${found})` : '';
}
