/** Returns the vector scaled to length 1, or undefined if it has no direction: all zeros, or not all finite. */
export function unitVector(values: readonly number[]): Float32Array | undefined {
  const length = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
  return length > 0 && Number.isFinite(length) ? Float32Array.from(values, (value) => value / length) : undefined;
}
