import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { PAPER } from './paint.js';

const { resolve } = createRequire(import.meta.url);

const FONT_FILES = ['400Regular', '700Bold'].map((face) => `@expo-google-fonts/arimo/${face}/Arimo_${face}.ttf`);
/** Past Latin, Greek, Cyrillic and common punctuation, the bundled font needs the system's, which are slow to scan. */
const BEYOND_BUNDLED_FONT = /[^ -\u052F\u1E00-\u2027]/;
const LIMITS = { timeout: 30_000, maxBuffer: 64 * 2 ** 20 };

const RENDERER = `
  require('node:stream/consumers').json(process.stdin).then(({ library, svg, options }) => {
    const { Resvg } = require(library);
    process.stdout.write(new Resvg(svg, options).render().asPng());
  });`;

export function needsSystemFonts(svg: string): boolean {
  return BEYOND_BUNDLED_FONT.test(svg);
}

/**
 * Renders in a process of its own. Even resvg's asynchronous call encodes the PNG on the calling thread, cannot be
 * stopped once it has begun, and would take the server down with it if it panicked.
 */
export async function rasterize(svg: string): Promise<Buffer> {
  const font = {
    fontFiles: FONT_FILES.map((file) => resolve(file)),
    defaultFontFamily: 'Arimo',
    loadSystemFonts: needsSystemFonts(svg),
  };
  const job = { library: resolve('@resvg/resvg-js'), svg, options: { font, background: PAPER, logLevel: 'off' } };
  const rendering = promisify(execFile)(process.execPath, ['--eval', RENDERER], { ...LIMITS, encoding: 'buffer' });
  // A renderer that dies before it has read everything is reported by its exit.
  rendering.child.stdin!.on('error', () => {}).end(JSON.stringify(job));
  return (await rendering).stdout;
}
