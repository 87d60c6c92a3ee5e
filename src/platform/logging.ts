import { AsyncLocalStorage } from 'node:async_hooks';
import { ConsoleLogger, type LoggerService } from '@nestjs/common';
import { pino, type Logger } from 'pino';
import { backgroundTaskName } from './background-task.js';
import type { Settings } from './config/settings.js';

/** The id of the request that the current work belongs to. */
export const requestId = new AsyncLocalStorage<string>();

/** Lines of JSON on stderr; for a person at a terminal, plain ones. */
export function createLogger({ logLevel }: Settings): LoggerService {
  if (process.stderr.isTTY) return new ConsoleLogger({ logLevels: [logLevel], compact: true });
  const options = {
    level: logLevel === 'log' ? 'info' : logLevel,
    base: { pid: process.pid },
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level: string) => ({ level }) },
    mixin: currentWork,
  };
  return asNestLogger(pino(options, process.stderr));
}

/** A task's timers inherit the context of whichever request woke it, and that request has no part in what it does. */
function currentWork(): { task?: string; requestId?: string } {
  const task = backgroundTaskName.getStore();
  return task ? { task } : { requestId: requestId.getStore() };
}

/** Nest sends a message, or an object of fields, and last the name of whatever is logging. */
function asNestLogger(logger: Logger): LoggerService {
  const at =
    (level: 'debug' | 'info' | 'warn' | 'error') =>
    (message: unknown, ...rest: unknown[]): void => {
      // Only an error's stack: its other properties can hold a query's values or a request's headers.
      const text = message instanceof Error ? message.stack : message;
      logger[level]({ source: rest.at(-1), ...(typeof text === 'object' ? text : { msg: text }) });
    };
  return { debug: at('debug'), log: at('info'), warn: at('warn'), error: at('error') };
}
