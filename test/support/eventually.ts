import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats an assertion about something that happens in the background until it holds. */
export async function eventually<T>(assertion: () => T | Promise<T>, attempts = 400): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await assertion();
    } catch (error) {
      if (attempt === attempts) throw error;
      await sleep(50);
    }
  }
}
