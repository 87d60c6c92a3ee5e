import { jest } from '@jest/globals';
import { BackgroundTask } from '../../src/platform/index.js';

const LONGEST_WAIT_MS = 100;

/** Shortens the timers of the background tasks whose names begin so. A timer that is already set keeps its time. */
export function hurry(nameStart: string) {
  const { soon } = BackgroundTask.prototype;
  return jest.spyOn(BackgroundTask.prototype, 'soon').mockImplementation(function (delayMs = 0) {
    soon.call(this, this.name.startsWith(nameStart) ? Math.min(delayMs, LONGEST_WAIT_MS) : delayMs);
  });
}
