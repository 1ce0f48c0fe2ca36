import { FORGE_NAMES } from '../../../shared/forge-wording';
import { oneLine } from '../../../shared/plain-text';
import type { Check } from '../../../shared/protocol/setup';
import { problemOf, Refusal } from '../../../shared/refusal';
import type { ConfigFile } from '../../config/config-file';
import { detectRemote } from '../../git/detect';
import { detectForge } from '../../git/forge-address';
import { whyNoPush } from '../../git/probe-push';
import type { Repository } from '../../git/repository';
import type { RepositoryFacts } from '../drivers/forge';
import type { ForgeConnection, Forges } from '../forges';

interface Collaborators {
  configFile: ConfigFile;
  repository: Repository;
  forges: Forges;
}

/** Local work goes on without the forge, and none of these means that a setting is wrong. */
const ONLY_WARNINGS = ['forge_token_missing', 'forge_unreachable', 'forge_rate_limited'];

/** Doctor's checks of the forge. Each needs the one before it, so they end at the first fault. */
export async function forgeChecks(
  collaborators: Collaborators,
  depth: 'quick' | 'full',
): Promise<Check[]> {
  const { configFile, forges } = collaborators;
  // The check of the config reports that.
  if (configFile.read().errors.length > 0) return [];
  const checks: Check[] = [];
  async function check<Found>(
    name: string,
    look: () => Promise<Found | null>,
    describe: (found: Found) => string,
  ): Promise<Found | null> {
    try {
      const found = await look();
      if (found !== null) checks.push(passed(name, describe(found)));
      return found;
    } catch (error) {
      const { code, message, remedy } = problemOf(error);
      const state = ONLY_WARNINGS.includes(code) ? 'warning' : 'failed';
      const command = remedy.command === 'lazy doctor' ? undefined : remedy.command;
      checks.push({ name, state, detail: message, remedy: { ...remedy, command } });
      return null;
    }
  }

  if (configFile.read().config.remote.driver === 'local') return unusedForge(collaborators);
  const located = await check(
    'forge',
    () => forges.locate(),
    ({ remote, location }) =>
      `${FORGE_NAMES[location.kind]} at ${location.apiUrl}, for the remote ${remote}`,
  );
  // An editor makes quick runs unasked, and those must open no keychain and dial nothing.
  if (located === null || depth === 'quick') return checks;
  const connection = await check(
    'token',
    () => forges.connect(),
    ({ tokenSource }) => tokenSource,
  );
  if (connection === null) return checks;
  const facts = await check(
    'repository',
    () => connection.forge.describe(),
    ({ isPublic, user }) =>
      `${connection.forge.repository}, ${isPublic ? 'public' : 'private'}${user === null ? '' : `, as ${user}`}`,
  );
  if (facts === null) return checks;
  await check(
    'push',
    () => requirePushRights(collaborators, connection, facts),
    () => `Git can push to ${connection.remote}`,
  );
  return checks;
}

async function requirePushRights(
  { configFile, repository }: Collaborators,
  { forge, remote }: ForgeConnection,
  { canPush, user }: RepositoryFacts,
): Promise<void> {
  if (!canPush) {
    throw new Refusal(
      'forge_forbidden',
      oneLine(`${user ?? 'The token'} may not push to ${forge.repository}.`),
      { next: 'Ask for write access, or store the token of a user who has it.' },
    );
  }
  const branch = `${configFile.read().config.git.default_branch_prefix}/doctor`;
  const reason = await whyNoPush(repository, remote, branch);
  if (reason === null) return;
  throw new Refusal('push_failed', `Git cannot push to ${remote}: ${reason}.`, {
    next: "Over ssh, load a key that the forge knows. Over https, let the token write the repository's contents.",
  });
}

async function unusedForge({ configFile, repository }: Collaborators): Promise<Check[]> {
  const remote = configFile.read().config.remote.git_remote ?? (await detectRemote(repository));
  const { driver = null, host } = (await detectForge(repository, remote)) ?? {};
  if (driver === null) return [];
  const how = `lazy config set remote.driver ${driver}`;
  return [passed('forge', `None. To submit tasks to ${host}: ${how}`)];
}

function passed(name: string, detail: string): Check {
  return { name, state: 'ok', detail: oneLine(detail), remedy: null };
}
