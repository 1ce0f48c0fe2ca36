import type { CommitId } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import type { Environment } from '../runner/environment';
import { REFRESH_INDEX_COMMAND, type Workspace } from '../workspace/workspace';
import { describeEnd, runScript, succeeded } from './script';

const REFRESH_TIMEOUT_MS = 300_000;

const headShownIn = new WeakMap<Environment, string>();

/**
 * Brings the private git of a container up to `head`, with `merge` in its index if one is
 * unfinished. Free when it is there already.
 */
export async function showHead(
  {
    environment,
    workspace,
  }: { environment: Environment; workspace: Pick<Workspace, 'updateGitView'> },
  head: CommitId,
  signal: AbortSignal,
  merge: CommitId | null = null,
): Promise<void> {
  const shown = [head, merge].join(' ');
  if (environment.isolation === 'none' || headShownIn.get(environment) === shown) return;
  await workspace.updateGitView(head);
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
  headShownIn.set(environment, shown);
}
