import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export function lazyHome(env: NodeJS.ProcessEnv): string {
  const chosen = env.LAZY_HOME?.trim();
  return chosen ? resolve(chosen) : join(env.HOME ?? homedir(), '.lazy');
}
