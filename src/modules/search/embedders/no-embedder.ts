import { Embedder } from './embedder.js';

export class NoEmbedder extends Embedder {
  readonly model = null;

  whyNotReady(): string {
    return 'THROUGHLINE_EMBEDDINGS is off';
  }

  embed(): Promise<never> {
    return Promise.reject(new Error(this.whyNotReady()));
  }
}
