import type { Ci, CiState } from '../../../shared/forge';
import { webUrl } from '../../../shared/forge-wording';
import type { TaskId } from '../../../shared/ids';
import { fenced } from '../../../shared/markdown-blocks';
import type { Masker } from '../../../shared/masker';
import { counted, cutTo, oneLine } from '../../../shared/plain-text';
import type { Forge, ForgeCheck } from '../drivers/forge';
import { ForgeFailure } from '../drivers/forge-failure';
import type { Look, LookCollaborators } from '../follow/look';
import { logExcerpt } from './log-excerpt';

type Collaborators = LookCollaborators & { maskerOf: (task: TaskId) => Masker };

/** Every summary of the task carries the checks. */
const MOST_CHECKS = 100;
const MOST_LOGS = 5;
const WORST_FIRST: readonly CiState[] = ['failed', 'pending', 'passed'];

/** Records the checks of the forge's head, and prepares what the agent is told if they failed. */
export async function takeChecks(collaborators: Collaborators, look: Look): Promise<void> {
  const { store, configFile, maskerOf } = collaborators;
  const { id, task, head } = look.request();
  const checks = await look.forge.checks(head);
  if (checks.length > 0) store.pullRequests.noteChecks(id);
  store.pullRequests.update(id, { ci: ciOf(head, checks) });

  const failed = checks.filter(({ state }) => state === 'failed');
  const isWanted = configFile.read().config.daemon.auto_react_ci && failed.length > 0;
  // A rerun has passed, or the task has moved on from the commit that failed.
  if (!isWanted || look.task().head !== head) {
    store.checkFailures.dropUndelivered(task);
  } else if (!store.checkFailures.has(task, head)) {
    store.checkFailures.insert(task, head, await reportOn(look.forge, failed, maskerOf(task)));
  }
}

export function ciOf(head: string, checks: readonly ForgeCheck[]): Ci | null {
  const ordered = WORST_FIRST.flatMap((state) => checks.filter((check) => check.state === state));
  const [worst] = ordered;
  if (worst === undefined) return null;
  return {
    head,
    state: worst.state,
    checks: ordered.slice(0, MOST_CHECKS).map(({ name, state, url }) => ({
      name: nameOf(name),
      state,
      // Whoever reports a status chooses it, and clients make a link of it.
      url: url !== null && url.length <= 2000 ? webUrl(url) : null,
    })),
  };
}

async function reportOn(forge: Forge, failed: ForgeCheck[], masker: Masker): Promise<string> {
  const parts: string[] = [];
  for (const check of failed.slice(0, MOST_LOGS)) {
    const excerpt = logExcerpt((await logOf(forge, check)) ?? check.summary ?? '', masker);
    const said = excerpt === '' ? 'The forge gave no log of it.' : fenced(excerpt);
    parts.push(`### ${masker.text(nameOf(check.name))}\n\n${said}`);
  }
  const others = failed.length - MOST_LOGS;
  if (others > 0) parts.push(`${counted(others, 'other check')} failed too.`);
  return parts.join('\n\n');
}

async function logOf(forge: Forge, check: ForgeCheck): Promise<string | null> {
  try {
    return await forge.checkLog(check);
  } catch (error) {
    // A log may have expired, or be on a host that is out of reach. The failure is still news.
    if (error instanceof ForgeFailure && error.retryAt === null) return null;
    throw error;
  }
}

function nameOf(name: string): string {
  return cutTo(oneLine(name), 200);
}
