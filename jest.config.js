import { availableParallelism } from 'node:os';

// On Node 20, jest cannot require() an ES module, which Fastify's plugins do with these.
const esmOnly = '(cookie|content-disposition|@fastify/middie/node_modules/path-to-regexp)';
const coverageFloor = { lines: 90, branches: 80 };

export default {
  testEnvironment: './test/setup/environment.mjs',
  testEnvironmentOptions: { customExportConditions: ['source', 'node'] },
  testMatch: ['<rootDir>/{apps,libs,test}/**/*.spec.ts'],
  modulePathIgnorePatterns: ['<rootDir>/test/bench/'],
  testTimeout: 60_000,
  // Jest would leave one core idle, though these tests often wait.
  maxWorkers: Math.min(availableParallelism() + 1, 4),
  workerIdleMemoryLimit: '1GB',
  globalSetup: './test/setup/start-postgres.mjs',
  globalTeardown: './test/setup/stop-postgres.mjs',

  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: {
    '^(\\.{1,2}/.*)\\.js$': '$1',
    // The MCP clients use these, which answer our "source" condition with their own TypeScript.
    '^(eventsource|eventsource-parser)$': '<rootDir>/node_modules/$1/dist/index.js',
    '^eventsource-parser/stream$': '<rootDir>/node_modules/eventsource-parser/dist/stream.js',
  },
  transformIgnorePatterns: [`^(?!.*/node_modules/${esmOnly}/).*/node_modules/`, '<rootDir>/dist/'],
  transform: {
    '/node_modules/.*\\.js$': ['@swc/jest', { module: { type: 'commonjs' } }],
    '\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2023',
          parser: { syntax: 'typescript', decorators: true },
          transform: {
            legacyDecorator: true,
            decoratorMetadata: true,
            useDefineForClassFields: false,
          },
        },
      },
    ],
  },

  // Not v8, which counts every line of a file that holds only types as uncovered.
  coverageProvider: 'babel',
  coverageReporters: ['text', 'lcov'],
  collectCoverageFrom: ['libs/{gate,ledger}/src/**/*.ts', '!**/*.spec.ts'],
  coverageThreshold: { './libs/gate/': coverageFloor, './libs/ledger/': coverageFloor },
};
