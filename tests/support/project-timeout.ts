import { jest } from '@jest/globals';

declare const TEST_TIMEOUT_MS: number;

// Jest ignores a project's own `testTimeout`, so jest.config.js passes it as a global.
jest.setTimeout(TEST_TIMEOUT_MS);
