import { defineConfig } from 'vitest/config';
import { LongestFirst } from './test/support/longest-first.mts';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    // Generous, because no test asserts a duration: a time-out only ends a test that hangs.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 50 } },
    maxWorkers: 2,
    sequence: { sequencer: LongestFirst },
  },
});
