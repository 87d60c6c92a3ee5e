// The `throughline` command of a clone.
import { prepareCheckout } from './checkout.js';

// npm passes SIGTERM to the shell that it runs this in, and some shells die without passing it on.
if (process.env.npm_lifecycle_event) {
  const shell = process.ppid;
  setInterval(() => process.ppid === shell || process.kill(process.pid, 'SIGTERM'), 500).unref();
}

prepareCheckout();
await import('../dist/main.js');
