import { hasProfile, ignoresApi, lendsCredential } from '../agents/profiles';
import type { WrongValue } from './check-values';
import { dotted, type TomlTable, valueAt } from './key-path';
import type { Config, ProfileConfig } from './schema';

const LOAN =
  'gets your "anthropic" credential, since the profile names none. Add credential = "anthropic" if you mean that, and otherwise "none" or another name.';

/** What a file says of profiles that is valid but probably not meant, in a list for each kind. */
export function profileDoubts(document: TomlTable, config: Config): WrongValue[][] {
  const about = (
    key: string,
    applies: (profile: ProfileConfig) => boolean,
    doubt: string,
  ): WrongValue[] =>
    Object.entries(config.agents)
      .filter(([, profile]) => applies(profile))
      .map(([name]) => ['agents', name, key])
      .map((path) => ({ path, message: `${dotted(path)} ${doubt}` }));
  return [
    about('endpoint', lendsCredential, LOAN),
    about('api', ignoresApi, 'has no effect: only the pi harness has a choice of API.'),
    strayFallbackAgents(document, config),
  ];
}

/** A profile that was dropped for a fault in its table has its own error. */
function strayFallbackAgents(document: TomlTable, config: Config): WrongValue[] {
  return config.proxy.fallback.flatMap(({ agents = [] }, index) =>
    agents
      .filter((name) => !hasProfile(config, name) && !valueAt(document, ['agents', name]))
      .map((name) => ({
        path: ['proxy', 'fallback', index, 'agents'],
        message: `proxy.fallback.agents has "${name.slice(0, 200)}", which is no agent profile, so it gets no fallback.`,
      })),
  );
}
