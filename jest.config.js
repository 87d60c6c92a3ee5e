export default {
  roots: ['<rootDir>/src', '<rootDir>/test', '<rootDir>/web/src'],
  testMatch: ['**/*.test.ts'],
  globalSetup: '<rootDir>/test/support/jest/global-setup.js',
  testEnvironment: '<rootDir>/test/support/jest/environment.js',
  testSequencer: '<rootDir>/test/support/jest/sequencer.js',
  transform: { '\\.ts$|/scripts/': '<rootDir>/test/support/jest/transformer.js' },
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  maxWorkers: 2,
  testTimeout: 120_000,
  // A worker stops its shared server after its last file.
  workerGracefulExitTimeout: 20_000,
  openHandlesTimeout: 20_000,
};
