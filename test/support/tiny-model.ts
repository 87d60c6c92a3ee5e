import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, beforeEach } from '@jest/globals';

/** Each token's hidden state. */
const STATES = {
  '[UNK]': [0, 0, 1],
  '[CLS]': [1, 0, 0],
  '[SEP]': [0, 2, 0],
  cat: [0, 0, 2],
  dog: [2, 2, 0],
  '##s': [1, 1, 4],
};

// Just enough of Protocol Buffers, with the field numbers of onnx.proto.
const varint = (n: number): number[] => (n < 128 ? [n] : [(n & 127) | 128, ...varint(n >> 7)]);
const int = (field: number, value: number) => Buffer.from([...varint(field << 3), ...varint(value)]);
function bytes(field: number, ...parts: (Buffer | string)[]) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([...varint((field << 3) | 2), ...varint(body.length)]), body]);
}

const [FLOAT, INT64] = [1, 7];
const node = (type: string, inputs: string[], output: string) =>
  bytes(1, ...inputs.map((input) => bytes(1, input)), bytes(2, output), bytes(4, type));
function table(name: string, rows: number[][]) {
  const values = Buffer.from(Float32Array.from(rows.flat()).buffer);
  return bytes(5, int(1, rows.length), int(1, rows[0].length), int(2, FLOAT), bytes(8, name), bytes(9, values));
}
function port(field: number, name: string, type: number, axes: string[]) {
  const shape = bytes(2, ...axes.map((axis) => bytes(1, bytes(2, axis))));
  return bytes(field, bytes(1, name), bytes(2, bytes(1, int(1, type), shape)));
}

/** state = (STATES[token] + 100 × type) × mask, so that a wrong value in any input shows. */
const graph = bytes(
  7,
  node('Gather', ['states', 'input_ids'], 'token'),
  node('Gather', ['types', 'token_type_ids'], 'type'),
  node('Gather', ['masks', 'attention_mask'], 'mask'),
  node('Add', ['token', 'type'], 'sum'),
  node('Mul', ['sum', 'mask'], 'last_hidden_state'),
  bytes(2, 'tiny'),
  table('states', Object.values(STATES)),
  table('types', [[0], [100]]),
  table('masks', [[0], [1]]),
  ...['input_ids', 'attention_mask', 'token_type_ids'].map((name) => port(11, name, INT64, ['batch', 'tokens'])),
  port(12, 'last_hidden_state', FLOAT, ['batch', 'tokens', 'width']),
);

const vocab = Object.fromEntries(Object.keys(STATES).map((token, id) => [token, id]));
const special = (id: string) => ({ SpecialToken: { id, type_id: 0 } });
const tokenizer = {
  added_tokens: ['[UNK]', '[CLS]', '[SEP]'].map((content) => ({ id: vocab[content], content, special: true })),
  normalizer: { type: 'BertNormalizer', clean_text: true, handle_chinese_chars: true, lowercase: true },
  pre_tokenizer: { type: 'BertPreTokenizer' },
  post_processor: {
    type: 'TemplateProcessing',
    single: [special('[CLS]'), { Sequence: { id: 'A', type_id: 0 } }, special('[SEP]')],
  },
  decoder: { type: 'WordPiece', prefix: '##' },
  model: { type: 'WordPiece', unk_token: '[UNK]', continuing_subword_prefix: '##', vocab },
};

/** A real ONNX model and tokenizer with MiniLM's inputs and output, small enough to work out by hand. */
export const TINY_MODEL = {
  'tokenizer.json': Buffer.from(JSON.stringify(tokenizer)),
  'onnx/model_quantized.onnx': Buffer.concat([int(1, 8), graph, bytes(8, int(2, 13))]),
};

/** A loopback model hub that holds the tiny model under the default model's name. Like the real one, it redirects. */
export function useHub() {
  const sendWhole = (response: ServerResponse, weights: Buffer): unknown => response.end(weights);
  const hub = { url: '', asked: [] as string[], sendWeights: sendWhole };
  const server = createServer(({ url }, response) => {
    if (url === '/storage') return void hub.sendWeights(response, TINY_MODEL['onnx/model_quantized.onnx']);
    const file = url.replace('/Xenova/all-MiniLM-L6-v2/resolve/main/', '');
    hub.asked.push(file);
    if (file === 'tokenizer.json') response.end(TINY_MODEL[file]);
    else response.writeHead(file in TINY_MODEL ? 302 : 404, { location: '/storage' }).end();
  });
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    hub.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  });
  beforeEach(() => void Object.assign(hub, { asked: [], sendWeights: sendWhole }));
  afterAll(() => void server.close().closeAllConnections());
  return hub;
}
