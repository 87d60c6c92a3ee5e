import fs from 'node:fs';
import { createRequire } from 'node:module';
import { TestEnvironment } from 'jest-environment-node';

const { fsyncSync } = fs;

/** Outlives a test file. Tests see it as the global `worker`. */
const worker = { require: createRequire(import.meta.url) };

export default class Environment extends TestEnvironment {
  constructor(config, context) {
    super(config, context);
    this.global.worker = worker;
    // Servers in this process skip fsync, unless the file begins with a `@durable` docblock. Spawned ones never do.
    fs.fsyncSync = 'durable' in context.docblockPragmas ? fsyncSync : () => {};
  }
}
