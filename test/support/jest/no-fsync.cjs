// Preloaded into the embedded database's thread: a test's store need not outlast a power cut.
require('node:fs').fsyncSync = () => {};
