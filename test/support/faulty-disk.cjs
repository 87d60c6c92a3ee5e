// A preload that makes the disk fail in the way that the data folder's file `fault` names, for as long as that exists.
// It also adds a byte to the file `log-syncs` for each sync of PostgreSQL's log.
const fs = require('node:fs');
const { dirname, join } = require('node:path');
const { workerData } = require('node:worker_threads');

const folder = process.env.THROUGHLINE_DATA_DIR ?? dirname(workerData.directory);
const { fsyncSync, openSync, writeSync } = fs;
const paths = new Map();

const isLog = (descriptor) => /pg_wal.[\dA-F]{24}$/.test(paths.get(descriptor));
const failure = (code) => Object.assign(new Error(`${code}: injected`), { code });

function fault() {
  try {
    return fs.readlinkSync(join(folder, 'fault'));
  } catch {
    return undefined;
  }
}

fs.openSync = (path, ...rest) => {
  const descriptor = openSync(path, ...rest);
  paths.set(descriptor, String(path));
  return descriptor;
};

fs.writeSync = (descriptor, ...rest) => {
  const kind = paths.get(descriptor)?.startsWith(folder) && fault();
  if (kind === 'full' || (kind === 'full-but-for-the-log' && !isLog(descriptor))) throw failure('ENOSPC');
  if (kind === 'broken') throw failure('EIO');
  if (kind && isLog(descriptor)) strikeOnce(kind);
  return writeSync(descriptor, ...rest);
};

fs.fsyncSync = (descriptor) => {
  if (fault() === 'windows' && fs.fstatSync(descriptor).isDirectory()) throw failure('EPERM');
  if (isLog(descriptor)) fs.appendFileSync(join(folder, 'log-syncs'), '.');
  fsyncSync(descriptor);
};

const STRIKES = {
  exception() {
    throw new TypeError('Thrown through WebAssembly');
  },
  panic() {
    throw failure('EIO');
  },
  exit: () => process.exit(7),
  hang: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
};

function strikeOnce(kind) {
  if (!STRIKES[kind]) return;
  fs.rmSync(join(folder, 'fault'));
  STRIKES[kind]();
}
