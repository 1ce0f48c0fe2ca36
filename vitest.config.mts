import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { leanWorkers } from './test/support/lean-workers.mts';
import { LongestFirst } from './test/support/longest-first.mts';

const TESTS = join(import.meta.dirname, 'test');

/** A module can be replaced only in a process that has not loaded it yet. */
const WITH_MOCKS = readdirSync(TESTS, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.test.ts'))
  .filter((path) => /\bvi\.(mock|doMock)\(/.test(readFileSync(join(TESTS, path), 'utf8')))
  .map((path) => `test/${path}`);

const limits = {
  // Generous, because no test asserts a duration: a time-out only ends a test that hangs.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 50 } },
};

export default defineConfig({
  test: {
    globalSetup: ['test/support/global-setup.ts'],
    // One more than CI's cores, since a test often waits for a timer or a container.
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
    projects: [
      // A new process for each file would load and compile the same modules hundreds of times.
      {
        test: {
          ...limits,
          name: 'shared',
          include: ['test/**/*.test.ts'],
          exclude: WITH_MOCKS,
          isolate: false,
          pool: leanWorkers,
        },
      },
      { test: { ...limits, name: 'isolated', include: WITH_MOCKS } },
    ],
  },
});
