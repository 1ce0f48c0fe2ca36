import { join } from 'node:path';

/** Where the person's own agent CLIs keep a real credential. */
export function loginsOf({ HOME, CLAUDE_CONFIG_DIR, CODEX_HOME }: NodeJS.ProcessEnv): string[] {
  return [
    ...under(HOME, '.claude/.credentials.json', '.claude.json', '.codex/auth.json'),
    ...under(HOME, '.pi/agent/auth.json', '.pi/agent/models.json', '.pi/agent/mcp-auth.json'),
    ...under(CLAUDE_CONFIG_DIR, '.credentials.json', '.claude.json'),
    ...under(CODEX_HOME, 'auth.json'),
  ];
}

/** What the programs that lazy runs on the host obey: git, and an agent's CLI for a pairing. */
export function settingsOf(env: NodeJS.ProcessEnv): string[] {
  return [
    ...under(env.HOME, '.gitconfig', '.config/git', '.ssh', '.claude', '.codex', '.pi'),
    ...under(env.XDG_CONFIG_HOME, 'git'),
    ...under(env.CLAUDE_CONFIG_DIR, '.'),
    ...under(env.CODEX_HOME, '.'),
  ];
}

/** None if the variable that names the folder is unset. */
export function under(folder: string | undefined, ...paths: string[]): string[] {
  return folder ? paths.map((path) => join(folder, path)) : [];
}
