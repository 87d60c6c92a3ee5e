// The thread behind `readAside`. It asks for the file's bytes as it needs them, and then gives one answer.
import 'reflect-metadata';
import { once } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { Refusal } from '../../../core/index.js';
import type { ReadingJob } from './formats.js';
import { Source, type Part, type SourceOutline } from './source.js';
import { Tally, type Summary } from './tally.js';

export type ReadingChoices = Pick<ReadingJob, 'dateOrder'>;

/** A module that reads files. Its result must be plain data, with any long list packed. */
export interface WholeReader<Result> {
  readWhole(format: string, source: Source, tally: Tally, choices: ReadingChoices): Promise<Result>;
}

export interface Order {
  module: string;
  format: string;
  outline: SourceOutline;
  choices: ReadingChoices;
}

export type Answer<Result> =
  | { wantedPart: number }
  | { result: Result; summary: Summary }
  | { refusal: ConstructorParameters<typeof Refusal> };

const { module, format, outline, choices } = workerData as Order;
const send = (answer: Answer<unknown>): void => parentPort!.postMessage(answer, []);

async function partsFrom(wantedPart: number): Promise<Part[]> {
  send({ wantedPart });
  return (await once(parentPort!, 'message'))[0];
}

try {
  const { readWhole } = (await import(module)) as WholeReader<unknown>;
  const tally = new Tally();
  const result = await readWhole(format, new Source(outline, partsFrom), tally, choices);
  send({ result, summary: tally.summary });
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  send({ refusal: [error.code, error.message, error.details] });
}
