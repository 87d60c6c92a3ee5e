/** Rounds to four significant digits, since more would only lengthen a reply. */
export function rounded(value: number): number {
  return Number(value.toPrecision(4));
}
