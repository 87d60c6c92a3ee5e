import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { Logger } from '@nestjs/common';
import { LocalEmbedder } from '../src/modules/search/embedders/local/local-embedder.js';
import { EndpointEmbedder } from '../src/modules/search/embedders/endpoint/endpoint-embedder.js';
import { Settings } from '../src/platform/config/settings.js';
import { useEmbeddingsEndpoint } from './support/embeddings.js';
import { eventually } from './support/eventually.js';
import { useStandIn } from './support/stand-in.js';
import { TINY_MODEL, useHub } from './support/tiny-model.js';

Logger.overrideLogger(false);

const close = (...vectors: number[][]) => vectors.map((vector) => vector.map((value) => expect.closeTo(value, 6)));
const plain = (vectors: Float32Array[]) => vectors.map((vector) => [...vector]);

describe('the settings', () => {
  test('choose the local model by default', () => {
    expect(new Settings({}).embeddings).toMatchObject({ kind: 'local', model: 'Xenova/all-MiniLM-L6-v2' });
  });

  test('refuse an endpoint with no model, and an address with a password, without repeating it', () => {
    expect(() => new Settings({ THROUGHLINE_EMBEDDINGS: 'openai-compatible' })).toThrow('THROUGHLINE_EMBEDDINGS_MODEL');
    expect(() => new Settings({ THROUGHLINE_EMBEDDINGS_URL: 'http://me:hunter2@127.0.0.1' })).toThrow(
      /^`THROUGHLINE_EMBEDDINGS_URL` must be(?!.*hunter2)/,
    );
  });
});

describe('an OpenAI-compatible endpoint', () => {
  const endpoint = useEmbeddingsEndpoint((text) => [3, 4 * Number(text)]);
  const standIn = useStandIn();
  const embedder = (patience = {}) =>
    new EndpointEmbedder({ url: standIn.url, model: 'tiny', secret: 'hunter2' }, { firstWaitMs: 1, ...patience });
  const reply = (data: unknown) => (response: ServerResponse) => response.end(JSON.stringify({ data }));
  const entry = (index: number, ...embedding: unknown[]) => ({ index, embedding });

  test.each(['', '/v1', '/v1/', '/v1/embeddings'])('is found at an address that ends with "%s"', async (path) => {
    const url = endpoint.env.THROUGHLINE_EMBEDDINGS_URL.replace('/v1', path);
    const vectors = await new EndpointEmbedder({ url, model: 'tiny' }).embed(['1', '0']);
    expect(plain(vectors)).toEqual(close([0.6, 0.8], [1, 0]));
  });

  test('is asked in batches with the key, and its vectors are put in order', async () => {
    standIn.answer = (response) => {
      const { input } = JSON.parse(standIn.requests.at(-1).body);
      reply(input.map((text, index) => entry(index, 1, Number(text))).toReversed())(response);
    };
    const numbers = Array.from({ length: 70 }, (_, number) => number);
    const vectors = await embedder().embed(numbers.map(String));
    expect(vectors.map(([x, y]) => Math.round(y / x))).toEqual(numbers);
    expect(standIn.requests.map(({ body }) => JSON.parse(body).input.length)).toEqual([32, 32, 6]);
    expect(standIn.requests[0].headers.authorization).toBe('Bearer hunter2');
    expect(JSON.parse(standIn.requests[0].body).model).toBe('tiny');
  });

  test.each([400, 413, 422])('that answers %d to over 10 texts is sent fewer, from then on', async (status) => {
    const inputs = () => standIn.requests.map(({ body }) => JSON.parse(body).input as string[]);
    standIn.answer = (response) => {
      const input = inputs().at(-1);
      if (input.length > 10 || input.includes('bad')) response.writeHead(status).end();
      else reply(input.map((text, index) => entry(index, 1, Number(text))))(response);
    };
    const [limited, numbers] = [embedder(), Array.from({ length: 32 }, (_, number) => number)];
    expect((await limited.embed(numbers.map(String))).map(([x, y]) => Math.round(y / x))).toEqual(numbers);
    await expect(limited.embed(['1', '2', 'bad'])).rejects.toThrow(`answered ${status}`);
    standIn.requests = [];
    await limited.embed(numbers.map(String));
    expect(inputs().map(({ length }) => length)).toEqual([8, 8, 8, 8]);
  });

  test('is tried again after a 429, a 5xx and a broken connection', async () => {
    const answers = [(r) => r.writeHead(429).end(), (r) => r.writeHead(502).end(), (r) => r.destroy()];
    standIn.answer = (response) => (answers.shift() ?? reply([entry(0, 0, 2)]))(response);
    expect(plain(await embedder().embed(['a']))).toEqual([[0, 1]]);
  });

  test.each([
    [503, false, 4, 'answered 503'],
    [503, true, 1, 'answered 503'],
    [401, false, 1, 'answered 401; check THROUGHLINE_EMBEDDINGS_KEY'],
  ])('is given up on after %d (urgent: %s) in %d attempts', async (status, urgent, attempts, clause) => {
    standIn.answer = (response) => response.writeHead(status).end('Wrong key hunter2');
    await expect(embedder().embed(['a'], { urgent })).rejects.toThrow(new Error(`the embeddings endpoint ${clause}`));
    expect(standIn.requests).toHaveLength(attempts);
  });

  test('is not waited for past the time-out, or past an abort', async () => {
    standIn.answer = (response) => response.write('{');
    await expect(embedder({ urgentTimeoutMs: 50 }).embed(['a'], { urgent: true })).rejects.toThrow('did not answer');
    const caller = new AbortController();
    standIn.answer = () => caller.abort(new Error('gone'));
    await expect(embedder().embed(['a'], { signal: caller.signal })).rejects.toThrow('gone');
  });

  test.each([
    ['no `data` list', null],
    ['1 vectors for 2 texts', [entry(0, 1)]],
    ['indexes do not match', [entry(1, 1), entry(1, 1)]],
    ['different lengths', [entry(0, 1), entry(1, 1, 1)]],
    ['not a list of numbers', [entry(0, 1), entry(1, null)]],
    ['no direction', [entry(0, 1), entry(1, 0)]],
  ])('is not believed: %s', async (clause, data) => {
    standIn.answer = reply(data);
    await expect(embedder().embed(['a', 'b'])).rejects.toThrow(clause);
  });
});

describe('the local model', () => {
  const hub = useHub();
  const started = [];
  let dataDirectory: string;
  beforeEach(() => void (dataDirectory = mkdtempSync(join(tmpdir(), 'throughline-test-'))));
  afterEach(() => {
    for (const embedder of started.splice(0)) embedder.onModuleDestroy();
    rmSync(dataDirectory, { recursive: true, force: true });
  });

  function start({ model = 'Xenova/all-MiniLM-L6-v2', ...patience }: Record<string, string | number> = {}) {
    const choice = { model, hubUrl: hub.url, dataDirectory };
    const embedder = new LocalEmbedder(choice, { urgentTimeoutMs: 60_000, ...patience });
    started.push(embedder);
    embedder.onApplicationBootstrap();
    return embedder;
  }
  const ready = (embedder) => eventually(() => expect(embedder.whyNotReady()).toBeUndefined(), 1000);
  const says = (embedder, clause: string | RegExp) => eventually(() => expect(embedder.whyNotReady()).toMatch(clause));
  const saved = () => readdirSync(join(dataDirectory, 'models/Xenova/all-MiniLM-L6-v2'), { recursive: true });
  const sendHalf = (response: ServerResponse, weights: Buffer, sent?: () => void) =>
    response.writeHead(200, { 'content-length': weights.length }).write(weights.subarray(0, half(weights)), sent);
  const half = (weights: Buffer) => Math.ceil(weights.length / 2);

  test('downloads with progress, then pools, normalises and truncates', async () => {
    let finish: () => void;
    hub.sendWeights = (response, weights) => {
      sendHalf(response, weights);
      finish = () => response.end(weights.subarray(half(weights)));
    };
    const embedder = start();
    await says(embedder, 'the model is still downloading (50%)');
    await expect(embedder.embed(['cat'])).rejects.toThrow('still downloading');
    expect(saved()).toEqual(['tokenizer.json']);
    finish();
    await ready(embedder);

    // [CLS] and [SEP] add up to (1, 2, 0); "cat" adds (0, 0, 2), "dog" (2, 2, 0) and "##s" (1, 1, 4).
    const cut = Math.hypot(1, 2, 254 * 2);
    expect(plain(await embedder.embed(['Cat', 'dog', 'cats', '', `${'cat '.repeat(254)}dog dog`]))).toEqual(
      close(
        [1 / 3, 2 / 3, 2 / 3],
        [3 / 5, 4 / 5, 0],
        [2 / 7, 3 / 7, 6 / 7],
        [1 / Math.sqrt(5), 2 / Math.sqrt(5), 0],
        [1 / cut, 2 / cut, 508 / cut],
      ),
    );
  });

  test('keeps its files, serves urgent requests first, and drops work on an abort or a stop', async () => {
    await ready(start());
    const embedder = start();
    await ready(embedder);
    expect(hub.asked).toEqual(Object.keys(TINY_MODEL));

    const order = [];
    const ask = (name: string, options = {}) => embedder.embed(['cat'], options).then(() => order.push(name));
    const caller = new AbortController();
    const all = [ask('begun'), ask('aborted', caller), ask('waiting'), ask('urgent', { urgent: true })];
    caller.abort();
    await Promise.allSettled(all);
    expect(order).toEqual(['begun', 'urgent', 'waiting']);

    const cutShort = Promise.allSettled([ask('begun'), ask('waiting')]);
    embedder.onModuleDestroy();
    expect((await cutShort).map((outcome: any) => outcome.reason.message)).toEqual(
      Array(2).fill('the server is stopping'),
    );
  });

  test('tries again after a refusal, a broken download and a file that is no model', async () => {
    const clauses = [];
    const answers = [
      (response) => response.writeHead(503).end(),
      (response, weights) => sendHalf(response, weights, () => response.destroy()),
      (response) => response.end('<html>Sign in</html>'),
      (response, weights) => response.end(weights),
    ];
    hub.sendWeights = (response, weights) => answers.shift()(response, weights);
    Logger.overrideLogger({ log() {}, error() {}, warn: (message) => clauses.push(message) });
    await ready(start({ firstWaitMs: 1 })).finally(() => Logger.overrideLogger(false));
    expect(clauses).toEqual(
      ['answered 503 for model_quantized.onnx', 'could not be read', 'could not be loaded'].map((clause) =>
        expect.stringContaining(clause),
      ),
    );
    expect(saved().toSorted()).toEqual(['onnx', 'onnx/model_quantized.onnx', 'tokenizer.json']);
  });

  test('gives up on a silent hub, and hangs up on a stop', async () => {
    let download: ServerResponse;
    hub.sendWeights = (response, weights) => sendHalf((download = response), weights);
    const embedder = start();
    await says(embedder, '50%');
    embedder.onModuleDestroy();
    await eventually(() => expect(download.closed).toBe(true));
    await says(start({ stallMs: 50 }), /stopped answering; it will be tried again$/);
    expect(saved()).toEqual(['tokenizer.json']);
  });

  test('reads a folder without the hub, and never deletes from it', async () => {
    const model = join(dataDirectory, 'mine');
    const weights = join(model, 'onnx/model_quantized.onnx');
    await says(start({ model }), 'lacks tokenizer.json and onnx/model_quantized.onnx');
    mkdirSync(join(model, 'onnx'), { recursive: true });
    writeFileSync(join(model, 'tokenizer.json'), TINY_MODEL['tokenizer.json']);
    writeFileSync(weights, 'not a model');
    await says(start({ model }), 'could not be loaded');
    expect(existsSync(weights)).toBe(true);

    writeFileSync(weights, TINY_MODEL['onnx/model_quantized.onnx']);
    const embedder = start({ model });
    await ready(embedder);
    expect(plain(await embedder.embed(['dog']))).toEqual(close([0.6, 0.8, 0]));
    expect(embedder.model).toMatch(/^mine@\w{8}$/);
    expect(hub.asked).toEqual([]);
  });
});
