import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** Where this client's Claude Code keeps its files. The daemon may have been started elsewhere. */
export function claudeVariables({ CLAUDE_CONFIG_DIR }: NodeJS.ProcessEnv): Record<string, string> {
  return {
    HOME: homedir(),
    ...(CLAUDE_CONFIG_DIR ? { CLAUDE_CONFIG_DIR: resolve(CLAUDE_CONFIG_DIR) } : {}),
  };
}
