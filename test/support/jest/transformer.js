// Jest gives each test file a sandbox, and would load the application's thousands of files into every one. So only test
// code is compiled for the sandbox. An import from `src` or from a package is handed to Node, which loads it once for
// each worker, and `src` is read from its build in `dist`.
import { join, relative, sep } from 'node:path';
import { createTransformer } from '@swc/jest';
import { ROOT } from '../../../scripts/checkout.js';

const swc = createTransformer({
  swcrc: false,
  jsc: {
    target: 'es2023',
    parser: { syntax: 'typescript', decorators: true },
    transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
  },
});

/** How swc writes the import of a package. Jest's own globals exist only in the sandbox. */
const PACKAGE_IMPORT = /\brequire\("(?!\.|@jest\/globals)/g;

export default {
  process(source, file, options) {
    const [folder, ...path] = relative(ROOT, file).split(sep);
    if (folder === 'src' && !file.endsWith('.test.ts')) {
      const built = join(ROOT, 'dist', ...path).replace(/\.ts$/, '.js');
      return { code: `module.exports = worker.require(${JSON.stringify(built)});` };
    }
    const { code, map } = swc.process(source, file, options);
    return { code: code.replaceAll(PACKAGE_IMPORT, 'worker.$&'), map };
  },
};
