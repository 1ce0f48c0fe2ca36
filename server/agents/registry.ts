import { NO_CREDENTIAL } from '../../shared/credential-variables';
import { acp } from './acp/acp';
import { claudeCode } from './claude-code/claude-code';
import { codex } from './codex/codex';
import { command } from './command';
import { cursor } from './cursor/cursor';
import type { Harness } from './harness';
import { pi } from './pi/pi';

export const HARNESSES = {
  'claude-code': claudeCode,
  codex,
  pi,
  cursor,
  acp,
  command,
} satisfies Record<string, Harness>;

export type HarnessName = keyof typeof HARNESSES;
export const HARNESS_NAMES = Object.keys(HARNESSES) as HarnessName[];

/** A harness that knows its provider needs no table: it is also a profile of the same name. */
export const BUILT_IN_PROFILES: readonly HarnessName[] = HARNESS_NAMES.filter((name) => {
  const { endpoint, credential } = HARNESSES[name].defaults;
  return endpoint !== null || credential !== NO_CREDENTIAL;
});

export function isBuiltInProfile(name: string): name is HarnessName {
  return BUILT_IN_PROFILES.some((builtIn) => builtIn === name);
}
