// Some Fastify plugins require() packages that ship only as ES modules. Node allows that, but Jest does not before
// Node 24.9, so those callers are pointed at a CommonJS translation.
const { createHash } = require('node:crypto');
const { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const MODULE_ONLY = ['path-to-regexp', 'content-disposition', 'cookie'];

function translated(source, rootDir) {
  const folder = join(rootDir, 'node_modules/.cache/commonjs');
  const file = join(folder, `${createHash('sha256').update(source).digest('hex')}.cjs`);
  if (existsSync(file)) return file;
  const { code } = require('@swc/core').transformSync(source, {
    module: { type: 'commonjs' },
    jsc: { target: 'es2023' },
  });
  // Workers race to get here, and none may read half a file.
  const draft = `${file}.${process.pid}`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(draft, code);
  renameSync(draft, file);
  return file;
}

module.exports = (request, options) => {
  const file = options.defaultResolver(request, options);
  if (!MODULE_ONLY.includes(request) || !options.conditions?.includes('require')) return file;
  const source = readFileSync(file, 'utf8');
  return /^export /m.test(source) ? translated(source, options.rootDir) : file;
};
