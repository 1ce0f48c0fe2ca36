import { Refusal } from '../../../shared/refusal';
import type { PullRequest } from '../../store/pull-request-table';
import type { Forge, ForgeRequest } from '../drivers/forge';
import { isHomeOf } from '../connection/same-repository';
import type { ForgeConnection } from '../forges';
import { isFollowed } from './follow-soon';
import type { Look, Step } from './look';
import { OPEN_STEPS, STATE_STEPS, type StepCollaborators } from './steps';
import { type Trouble, troubleOf } from './trouble';

/** Brings a task and its request into step as far as it can, and gives what stood in the way. */
export async function takeLook(
  collaborators: StepCollaborators,
  request: PullRequest,
  signal: AbortSignal,
): Promise<Trouble | null> {
  const { store, forges, log } = collaborators;
  const failed: typeof troubleOf = (error, reach) => {
    signal.throwIfAborted();
    if (!(error instanceof Refusal)) log.error(`The look at ${request.url} failed`, error);
    return troubleOf(error, reach);
  };

  let connection: ForgeConnection;
  let seen: ForgeRequest;
  try {
    connection = requireSameForge(await forges.connect(signal), request);
  } catch (error) {
    return failed(error, 'project');
  }
  try {
    seen = await connection.forge.getRequest(request.number);
    // Another server may have a repository of the same name.
    if (seen.url !== request.url && seen.branch !== request.branch) {
      throw forgeChanged(request, `its number now leads to ${seen.url}`);
    }
  } catch (error) {
    const gone = isNotFound(error) ? await whyGone(connection.forge) : null;
    return gone === null ? failed(error, 'request') : failed(gone, 'project');
  }

  const look: Look = {
    ...connection,
    task: () => store.tasks.get(request.task),
    request: () => store.pullRequests.get(request.id),
    seen,
    signal,
  };
  store.pullRequests.update(request.id, {
    isDraft: seen.isDraft,
    base: seen.base,
    head: seen.head,
  });

  const troubles: Trouble[] = [];
  const limit = (): Trouble | undefined =>
    troubles.find(({ problem }) => problem.code === 'forge_rate_limited');
  const take = async (step: Step<StepCollaborators>): Promise<void> => {
    if (limit() !== undefined) return;
    try {
      await step(collaborators, look);
    } catch (error) {
      troubles.push(failed(error, 'step'));
    }
  };
  for (const step of STATE_STEPS) await take(step);
  for (const step of OPEN_STEPS) {
    const task = look.task();
    const isOpen = isFollowed(task) && task.pullRequest?.id === request.id;
    if (isOpen && look.seen.state === 'open') await take(step);
  }
  return limit() ?? troubles[0] ?? null;
}

function requireSameForge(
  connection: ForgeConnection | null,
  request: PullRequest,
): ForgeConnection {
  if (connection === null) throw forgeChanged(request, 'remote.driver is now "local"');
  if (isHomeOf(connection.forge, request)) return connection;
  const { kind, repository } = connection.forge;
  throw forgeChanged(request, `the project now uses ${repository} on ${kind}`);
}

function forgeChanged({ url, forge, repository }: PullRequest, change: string): Refusal {
  return new Refusal('forge_changed', `lazy cannot follow ${url}, because ${change}.`, {
    next: `Set remote.driver to "${forge}" and point the remote at ${repository} again, or close the task.`,
    command: 'lazy doctor',
  });
}

/** The failure that shows the whole repository to be gone, if it is. */
function whyGone(forge: Forge): Promise<unknown> {
  return forge.describe().then(
    () => null,
    (error: unknown) => (isNotFound(error) ? error : null),
  );
}

function isNotFound(error: unknown): boolean {
  return error instanceof Refusal && error.code === 'forge_not_found';
}
