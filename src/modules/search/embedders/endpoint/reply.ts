import { unitVector } from '../unit-vector.js';

/** Returns the unit vectors in a reply from `/v1/embeddings`, in the order of the texts. */
export function vectorsInReply(body: string, textCount: number): Float32Array[] {
  const entries = entriesIn(body);
  if (entries.length !== textCount) throw unusable(`${entries.length} vectors for ${textCount} texts`);
  // Some servers keep the order and leave the index out, or leave out an index of 0.
  const byIndex = new Map(entries.map((entry, position) => [entry?.index ?? position, entry?.embedding]));
  const vectors = entries.map((_, index) => {
    if (!byIndex.has(index)) throw unusable('vectors whose indexes do not match the texts');
    return vectorFrom(byIndex.get(index));
  });
  if (new Set(vectors.map((vector) => vector.length)).size > 1) throw unusable('vectors of different lengths');
  return vectors;
}

function entriesIn(body: string): ({ index?: unknown; embedding?: unknown } | null)[] {
  let data: unknown;
  try {
    data = JSON.parse(body)?.data;
  } catch {
    throw unusable('a reply that is not JSON');
  }
  if (!Array.isArray(data)) throw unusable('a reply with no `data` list');
  return data;
}

function vectorFrom(embedding: unknown): Float32Array {
  const isNumbers = Array.isArray(embedding) && embedding.every((value) => typeof value === 'number');
  if (!isNumbers) throw unusable('a vector that is not a list of numbers');
  const vector = unitVector(embedding);
  if (!vector) throw unusable('a vector with no direction');
  return vector;
}

function unusable(what: string): Error {
  return new Error(`the embeddings endpoint sent ${what}`);
}
