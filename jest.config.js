export default {
  roots: ['<rootDir>/src', '<rootDir>/test', '<rootDir>/web/src'],
  testMatch: ['**/*.test.ts'],
  globalSetup: '<rootDir>/test/support/jest/global-setup.js',
  testEnvironment: '<rootDir>/test/support/jest/environment.js',
  transform: { '\\.ts$|/scripts/compatibility/': '<rootDir>/test/support/jest/transformer.js' },
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  maxWorkers: 2,
  testTimeout: 120_000,
};
