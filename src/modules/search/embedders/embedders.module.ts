import { Module } from '@nestjs/common';
import { Settings } from '../../../platform/index.js';
import { Embedder } from './embedder.js';
import { EndpointEmbedder } from './endpoint/endpoint-embedder.js';
import { LocalEmbedder } from './local/local-embedder.js';
import { NoEmbedder } from './no-embedder.js';

function chosenEmbedder({ embeddings, dataDirectory }: Settings): Embedder {
  switch (embeddings.kind) {
    case 'local':
      return new LocalEmbedder({ ...embeddings, dataDirectory });
    case 'openai-compatible':
      return new EndpointEmbedder(embeddings);
    case 'off':
      return new NoEmbedder();
  }
}

@Module({ providers: [{ provide: Embedder, inject: [Settings], useFactory: chosenEmbedder }], exports: [Embedder] })
export class EmbeddersModule {}
