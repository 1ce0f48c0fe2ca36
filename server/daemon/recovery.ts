import { setTimeout as delay } from 'node:timers/promises';
import { OPEN } from '../../shared/task-status';
import type { Services } from '../api/services';
import { endLeftSessions } from '../hands-on/members/sessions';
import { keepOpenConversations } from '../hands-on/pairing/kept';
import type { Log } from '../home/log';
import { removeLeftoverChecks } from '../merge/check/leftovers';
import { selectRunner } from '../runner/select-runner';

const HEAD_START_MS = 100;

/**
 * What has to be put right outside the store before any job runs. Reads are served meanwhile.
 * Says whether containers of an earlier daemon may still be there.
 */
export async function recoverSurroundings(
  services: Services,
  log: Log,
): Promise<'clear' | 'leftovers_remain'> {
  await Promise.all([
    removeLeftoverContainers(services).catch((error: unknown) =>
      log.error("The last daemon's containers could not be removed", error),
    ),
    followMovedRepository(services).catch((error: unknown) =>
      log.error('The worktrees could not be pointed to the moved repository', error),
    ),
    keepOpenConversations(services.store).catch((error: unknown) =>
      log.error("The last daemon's conversations could not be read", error),
    ),
  ]);
  // After the containers, which may still be writing there.
  await removeLeftoverChecks(services).catch((error: unknown) =>
    log.error("The last daemon's accept checks could not be removed", error),
  );
  await endLeftSessions(services).catch((error: unknown) =>
    log.error("The environments of the last daemon's members could not be removed", error),
  );
  return services.store.facts.get('engine_in_use') === null ? 'clear' : 'leftovers_remain';
}

async function removeLeftoverContainers({ store, site, configFile }: Services): Promise<void> {
  const type = store.facts.get('engine_in_use');
  if (type !== 'docker' && type !== 'podman') return;
  // Loading the engine's client holds the thread, so whoever started the daemon is answered first.
  await delay(HEAD_START_MS);
  const { config } = configFile.read();
  const runner = selectRunner(site, { ...config, runner: { ...config.runner, type } });
  await runner.removeLeftovers(site.projectId);
  store.facts.set('engine_in_use', null);
}

async function followMovedRepository({ store, repository, workspaceOf }: Services): Promise<void> {
  const before = store.facts.get('common_dir');
  if (before !== null && before !== repository.commonDir) {
    for (const task of store.tasks.list(OPEN)) {
      if (task.base !== null) await workspaceOf(task).relink();
    }
  }
  store.facts.set('common_dir', repository.commonDir);
}
