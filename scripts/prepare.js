import { prepareCheckout } from './checkout.js';

// As npm's `prepare` hook this is part of an install, and must not begin another.
prepareCheckout({ install: !process.argv.includes('--no-install'), dev: process.argv.includes('--dev') });
