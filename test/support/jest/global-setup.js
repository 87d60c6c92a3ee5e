import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { prepareCheckout, ROOT } from '../../../scripts/checkout.js';

/** Tests run the built server, so it is brought up to date however Jest was started. */
export default function build() {
  // Outside the browser tests, the web app is only a page to serve, and any build of it will do.
  const hasWebApp = existsSync(join(ROOT, 'dist/web/index.html'));
  prepareCheckout({ dev: true, parts: hasWebApp ? ['server'] : undefined });
}
