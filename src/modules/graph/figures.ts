/** Four significant digits: more would only lengthen a reply. */
export function rounded(value: number): number {
  return Number(value.toPrecision(4));
}
