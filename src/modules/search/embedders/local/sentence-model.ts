import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import { unitVector } from '../unit-vector.js';
import { TOKENIZER_FILE, WEIGHTS_FILE } from './model-files.js';

const MAX_TOKENS = 256;
/** Far more than fits in the tokens; it only saves tokenizing the rest of a huge text. */
const MAX_CHARACTERS = 20_000;

/** A BERT-style sentence model. It blocks the thread that it runs on, so only the worker imports it. */
export class SentenceModel {
  private constructor(
    private readonly tokenizer: Tokenizer,
    private readonly session: InferenceSession,
  ) {}

  static async load(folder: string): Promise<SentenceModel> {
    // The other cores are for requests.
    env.wasm.numThreads = 1;
    const tokenizer = new Tokenizer(JSON.parse(await readFile(join(folder, TOKENIZER_FILE), 'utf8')), {});
    const session = await InferenceSession.create(await readFile(join(folder, WEIGHTS_FILE)), { logSeverityLevel: 3 });
    const model = new SentenceModel(tokenizer, session);
    // A model with other inputs or outputs fails here, and not on each text.
    await model.embed('ready');
    return model;
  }

  /** One text at a time: nothing is padded, and a quantized model's answer does not vary with the rest of a batch. */
  async embed(text: string): Promise<Float32Array> {
    const ids = this.tokenIds(text);
    const row = (values: number[]): Tensor => new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length]);
    const { last_hidden_state: states } = await this.session.run({
      input_ids: row(ids),
      attention_mask: row(ids.map(() => 1)),
      ...(this.session.inputNames.includes('token_type_ids') && { token_type_ids: row(ids.map(() => 0)) }),
    });
    if (!states) throw new Error('It has no output named last_hidden_state.');
    const vector = unitVector(meanOfRows(states.data as Float32Array, ids.length));
    if (!vector) throw new Error('It gave a vector with no direction.');
    return vector;
  }

  private tokenIds(text: string): number[] {
    const ids: number[] = this.tokenizer.encode(text.slice(0, MAX_CHARACTERS)).ids;
    // The model was trained on texts that end with the closing token.
    return ids.length > MAX_TOKENS ? [...ids.slice(0, MAX_TOKENS - 1), ...ids.slice(-1)] : ids;
  }
}

/** With no padding the mask is all ones, so pooling by it is the plain mean. */
function meanOfRows(matrix: Float32Array, rows: number): number[] {
  const width = matrix.length / rows;
  return Array.from({ length: width }, (_, column) => {
    let sum = 0;
    for (let at = column; at < matrix.length; at += width) sum += matrix[at] ?? 0;
    return sum / rows;
  });
}
