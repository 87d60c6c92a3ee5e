import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { download } from './download.js';

export const TOKENIZER_FILE = 'tokenizer.json';
export const WEIGHTS_FILE = 'onnx/model_quantized.onnx';
const FILES = [TOKENIZER_FILE, WEIGHTS_FILE];

const NAME_ON_HUB = /^\w[\w.-]*\/\w[\w.-]*$/;

export interface ModelChoice {
  /** A name on the hub, or a folder. */
  model: string;
  hubUrl: string;
  dataDirectory: string;
}

export interface ModelFiles {
  readonly name: string;
  readonly folder: string;
  /** Resolves once every file is in the folder. */
  provide(signal: AbortSignal, report: (clause: string) => void): Promise<void>;
  /** Deletes files that turned out not to be a model, such as a proxy's sign-in page. */
  discard(): Promise<void>;
}

export function modelFiles(choice: ModelChoice, stallMs: number): ModelFiles {
  const isOnHub = NAME_ON_HUB.test(choice.model) && !existsSync(choice.model);
  return isOnHub ? filesFromHub(choice, stallMs) : filesInFolder(resolve(choice.model));
}

function filesFromHub({ model, hubUrl, dataDirectory }: ModelChoice, stallMs: number): ModelFiles {
  const folder = join(dataDirectory, 'models', model);
  return {
    name: model,
    folder,
    async provide(signal, report) {
      for (const file of missingFrom(folder)) {
        report('the model is still downloading');
        // The tokenizer is small, and counting it would make the figure start over.
        const onPercent =
          file === WEIGHTS_FILE
            ? (percent: number) => report(`the model is still downloading (${percent}%)`)
            : undefined;
        await download(`${hubUrl}/${model}/resolve/main/${file}`, join(folder, file), { signal, stallMs, onPercent });
      }
    },
    discard: () => rm(folder, { recursive: true, force: true }),
  };
}

function filesInFolder(folder: string): ModelFiles {
  return {
    // Every member can see the name, so it tells folders apart without showing the path.
    name: `${basename(folder)}@${createHash('sha256').update(folder).digest('hex').slice(0, 8)}`,
    folder,
    async provide() {
      const missing = missingFrom(folder).join(' and ');
      if (missing) throw new Error(`the folder that THROUGHLINE_EMBEDDINGS_MODEL names lacks ${missing}`);
    },
    // The files are the user's own, so they are never deleted.
    discard: () => Promise.resolve(),
  };
}

function missingFrom(folder: string): string[] {
  return FILES.filter((file) => !existsSync(join(folder, file)));
}
