import type { CommitId } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import type { Environment } from '../runner/environment';
import { REFRESH_INDEX_COMMAND, type Workspace } from '../workspace/workspace';
import { oneAtATime } from './one-at-a-time';
import { describeEnd, runScript, succeeded } from './script';

const REFRESH_TIMEOUT_MS = 300_000;

const headShownIn = new WeakMap<Environment, string>();
const inTurn = oneAtATime();

interface View {
  environment: Environment;
  workspace: Pick<Workspace, 'updateGitView'>;
}

/**
 * Brings the private git of a container up to `head`, with `merge` in its index if one is
 * unfinished. Free when it is there already.
 */
export function showHead(
  view: View,
  head: CommitId,
  signal: AbortSignal,
  merge: CommitId | null = null,
): Promise<void> {
  // One at a time: a terminal may open as a turn begins, and the two would fight over the index.
  return inTurn(view.environment, () => refresh(view, head, signal, merge));
}

async function refresh(
  { environment, workspace }: View,
  head: CommitId,
  signal: AbortSignal,
  merge: CommitId | null,
): Promise<void> {
  const shown = [head, merge].join(' ');
  if (environment.isolation === 'none' || headShownIn.get(environment) === shown) return;
  await workspace.updateGitView(head);
  await refreshIndex(environment, signal);
  headShownIn.set(environment, shown);
}

/** Makes the container's index a copy of the one that its view was last given. */
export async function refreshIndex(environment: Environment, signal: AbortSignal): Promise<void> {
  const end = await runScript(
    environment,
    { command: REFRESH_INDEX_COMMAND },
    { timeoutMs: REFRESH_TIMEOUT_MS, signal, onOutput: () => undefined },
  );
  if (!succeeded(end)) {
    const message = `git ${describeEnd(end)} in the container: ${end.tail.trim()}`;
    throw new Refusal('git_unusable_in_container', message, {
      next: 'The image needs a working git. Check the image and the engine.',
      command: 'lazy doctor',
    });
  }
}
