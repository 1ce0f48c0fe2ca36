import { claudeCode } from './claude-code/claude-code';
import { command } from './command';
import type { Harness } from './harness';

export const HARNESSES = {
  'claude-code': claudeCode,
  command,
} satisfies Record<string, Harness>;

export type HarnessName = keyof typeof HARNESSES;
export const HARNESS_NAMES = Object.keys(HARNESSES) as HarnessName[];
