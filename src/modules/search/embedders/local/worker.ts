// The worker thread's entry. It replies once when the model has loaded, then once for each text that it is sent.
import { parentPort, workerData } from 'node:worker_threads';
import { SentenceModel } from './sentence-model.js';

export type WorkerAnswer = { value: unknown } | { failure: string };

async function answer(work: () => Promise<unknown>): Promise<void> {
  const outcome: WorkerAnswer = await work().then(
    (value) => ({ value }),
    (error) => ({ failure: String(error) }),
  );
  parentPort?.postMessage(outcome, []);
}

await answer(async () => {
  const model = await SentenceModel.load(workerData as string);
  parentPort?.on('message', (text: string) => void answer(() => model.embed(text)));
});
