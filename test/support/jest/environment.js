import { AsyncLocalStorage } from 'node:async_hooks';
import crypto from 'node:crypto';
import { createRequire, syncBuiltinESMExports } from 'node:module';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import threads from 'node:worker_threads';
import { TestEnvironment } from 'jest-environment-node';
import { depth, runsWhole } from './depth.js';

const IDLE_MS = 250;

// V8 would optimise so much of the embedded database's WebAssembly that only the whole sweeps last until it pays off.
if (depth === 'sample') setFlagsFromString('--wasm-tiering-budget=30000000');

// Jest makes an AsyncLocalStorage for each file and leaves it enabled, and each one slows every later promise in the
// worker. The server's own hold strings.
const jestStorages = new Set();
const { run } = AsyncLocalStorage.prototype;
AsyncLocalStorage.prototype.run = function (store, ...rest) {
  if (typeof store === 'object') jestStorages.add(this);
  return run.call(this, store, ...rest);
};

// The embedded database's thread has an `fs` of its own, which only a preload can change.
let enginePreload;
threads.Worker = class extends threads.Worker {
  constructor(file, options) {
    const execArgv = ['--require', fileURLToPath(new URL(enginePreload, import.meta.url))];
    super(file, String(file).includes('/database/embedded/') ? { ...options, execArgv } : options);
  }
};

// A password's hash takes a quarter of a second. At a sixteenth of that, requests still overlap while it is made.
let hashesCheaply = false;
const { scrypt } = crypto;
crypto.scrypt = (password, salt, length, cost, done) =>
  scrypt(password, salt, length, hashesCheaply ? { ...cost, N: cost.N / 16 } : cost, done);
syncBuiltinESMExports();

/** What outlives a test file. Tests see it as the global `worker`. */
const worker = {
  require: createRequire(import.meta.url),
  sharedServer: undefined,
  async stopSharedServer() {
    const server = worker.sharedServer;
    worker.sharedServer = undefined;
    await server?.stop();
    await server?.store.remove();
  },
};
let idle;

export default class Environment extends TestEnvironment {
  constructor(config, context) {
    super(config, context);
    clearTimeout(idle);
    this.global.worker = worker;
    this.global.isWhole = runsWhole(context.docblockPragmas);
    // Servers in this process skip fsync, unless the file begins with a `@faultyDisk` docblock. Spawned ones never do.
    enginePreload = 'faultyDisk' in context.docblockPragmas ? '../faulty-disk.cjs' : 'no-fsync.cjs';
    hashesCheaply = 'cheapHashes' in { ...config.projectConfig.testEnvironmentOptions, ...context.docblockPragmas };
  }

  async teardown() {
    await super.teardown();
    for (const storage of jestStorages) storage.disable();
    jestStorages.clear();
    // Jest does not say which file is a worker's last, so the shared server stops when no other follows.
    idle = setTimeout(worker.stopSharedServer, IDLE_MS);
  }
}
