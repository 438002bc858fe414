const typescript = {
  extensionsToTreatAsEsm: ['.ts'],
  testEnvironmentOptions: { customExportConditions: ['source', 'node'] },
  modulePathIgnorePatterns: ['<rootDir>/.aviso', '<rootDir>/.nx'],
  transform: {
    '\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          target: 'esnext',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true },
        },
      },
    ],
  },
};

const CHAOS_TEST = '<rootDir>/tests/chaos/chaos.test.ts';

const testServers = {
  globalSetup: '<rootDir>/tests/support/global-setup.ts',
  globalTeardown: '<rootDir>/tests/support/global-teardown.ts',
};

/** A project for `tests/<name>`, which `npm test` leaves to CI. */
const createSlowProject = (name, timeoutMs) => ({
  ...typescript,
  displayName: name,
  testMatch: [`<rootDir>/tests/${name}/*.test.ts`],
  globals: { TEST_TIMEOUT_MS: timeoutMs },
  setupFilesAfterEnv: ['<rootDir>/tests/support/project-timeout.ts'],
});

export default {
  testTimeout: 60_000,
  // The system tests spend much of their time waiting for timers and rebalances.
  maxWorkers: 3,
  // A worker that has grown to a gigabyte takes longer to exit than the default allows.
  workerGracefulExitTimeout: 5_000,
  testSequencer: '<rootDir>/tests/support/sequencer.ts',
  projects: [
    { ...typescript, displayName: 'unit', testMatch: ['<rootDir>/{apps,libs,tools}/*/src/**/*.test.ts'] },
    {
      ...typescript,
      displayName: 'system',
      testMatch: ['<rootDir>/tests/**/*.test.ts'],
      testPathIgnorePatterns: ['<rootDir>/tests/install', '<rootDir>/tests/deploy', CHAOS_TEST],
      ...testServers,
    },
    // Runs after the system tests, since its brokers and replicas would starve them of CPU.
    { ...typescript, displayName: 'chaos', testMatch: [CHAOS_TEST], ...testServers },
    // Needs programs that npm can't install: see CONTRIBUTING.md.
    { ...createSlowProject('deploy', 600_000), ...testServers },
    // Installs the last commit from scratch, which takes minutes.
    createSlowProject('install', 1_200_000),
  ],
};
