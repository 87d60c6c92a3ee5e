// The `throughline` command of a clone.
import { prepareCheckout } from './checkout.js';

prepareCheckout();
await import('../dist/main.js');
