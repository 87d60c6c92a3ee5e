export interface EmbedOptions {
  signal?: AbortSignal;
  /** Someone is waiting: go ahead of background work, and give up soon instead of retrying. */
  urgent?: boolean;
}

/** Turns text into sentence embeddings. Never call it inside a transaction. */
export abstract class Embedder {
  /** Stored with each vector: vectors are compared only within one model. Null when embeddings are off. */
  abstract readonly model: string | null;

  /** Returns why it cannot embed now, as a clause such as "the model is still downloading (40%)", or undefined if it can. */
  abstract whyNotReady(): string | undefined;

  /** Returns one unit vector for each text, in order. A failure's message is a clause that is fit to show, with no secret in it. */
  abstract embed(texts: readonly string[], options?: EmbedOptions): Promise<Float32Array[]>;
}
