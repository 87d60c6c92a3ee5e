import { prepareCheckout } from './checkout.js';

const has = (flag) => process.argv.includes(flag);

prepareCheckout({
  // As npm's `prepare` hook this is part of an install, and must not begin another.
  install: !has('--no-install'),
  dev: has('--dev'),
  // The contracts come from the server, and the web app is built from the contracts.
  parts: has('--server-only') ? ['server'] : undefined,
});
