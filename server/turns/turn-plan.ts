import { type Profile, resolveProfile } from '../agents/profiles';
import type { ConfigFile } from '../config/config-file';
import type { Config } from '../config/schema';
import type { Credential, Credentials } from '../proxy/credentials';
import type { Task } from '../store/task-table';

/** What a turn runs with, read afresh for each turn. */
export interface TurnPlan {
  config: Config;
  profile: Profile;
  credential: Credential | null;
}

/** Refuses a broken configuration, an unknown agent or a missing credential. */
export function planTurn(
  { configFile, credentials }: { configFile: ConfigFile; credentials: Credentials },
  task: Pick<Task, 'agent' | 'type'>,
): TurnPlan {
  const config = configFile.require();
  const profile = resolveProfile(config, task);
  const credential =
    profile.credential === null ? null : credentials.require(profile.credential, profile.name);
  return { config, profile, credential };
}
