import { oneLine } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import type { ConfigFile } from '../config/config-file';
import { toRepoPath } from '../git/raw-path';
import type { Repository } from '../git/repository';
import { treeChanges } from '../git/tree-changes';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { beyondDocs } from '../tasks/docs-only';
import { recordResolved, unfinishedMerge } from '../tasks/end-merge';
import { filesOf } from '../tasks/pending-merge';
import { FILES_NAMED } from '../tasks/uncommitted';
import type { CommitRequest, Committed } from '../workspace/workspace';
import { type HookSite, runCommitHooks } from './commit-hooks';
import { showHead } from './git-view';
import type { LiveTurn } from './live-turns';
import { oneAtATime } from './one-at-a-time';

interface Collaborators {
  store: Store;
  configFile: ConfigFile;
  repository: Repository;
}

const inTurn = oneAtATime();

/** One at a time, so that no commit lands between another's hooks and its end. */
export function commitWork(
  collaborators: Collaborators,
  turn: LiveTurn,
  request: Pick<CommitRequest, 'message' | 'files'>,
): Promise<Committed> {
  return inTurn(turn, () => commit(collaborators, turn, request));
}

async function commit(
  collaborators: Collaborators,
  turn: LiveTurn,
  asked: CommitRequest,
): Promise<Committed> {
  const { task, workplace, output, signal } = turn;
  const { store } = collaborators;
  // An agent on the host has the real git, and may have merged with that.
  const merge = await unfinishedMerge(collaborators, store.tasks.get(task));
  const request = await afterHooks(collaborators, turn, {
    ...asked,
    merge: merge === null ? undefined : filesOf(merge),
  });
  const admit = merge === null ? admissionOf(collaborators, store.tasks.get(task)) : undefined;
  const made = await workplace.environment.whilePaused(async () => {
    requireRunning(store, turn);
    const result = await workplace.workspace.commit({ ...request, admit });
    store.transaction(() => {
      const finalNote = turn.kind === 'sync' ? undefined : null;
      store.tasks.update(task, { head: result.commit, finalNote });
      if (merge !== null) recordResolved(store, merge, result.commit);
    });
    return result;
  });
  const subject = oneLine(request.message.trim().split('\n', 1)[0] ?? '');
  output.note(`Committed ${made.commit.slice(0, 7)} ${subject}`);
  await showHead(workplace, made.commit, signal);
  return made;
}

/** The request as the repository's hooks leave it. */
export async function afterHooks(
  { store, configFile }: Collaborators,
  turn: HookSite,
  request: CommitRequest,
): Promise<CommitRequest> {
  const { environment, workspace } = turn.workplace;
  const { run_hooks: runsHooks, hook_timeout: timeoutSeconds } = configFile.read().config.git;
  const folder = runsHooks ? await workspace.commitHooks(environment.isolation) : null;
  if (folder === null) return request;

  const { tree, message, identity, selected } = await environment.whilePaused(() =>
    workspace.previewCommit(request),
  );
  const env = { ...identity, LAZY_TASK: store.tasks.get(turn.task).code };
  const result = await runCommitHooks(turn, { folder, tree, message, env, timeoutSeconds });
  return {
    message: result.message,
    ...(request.author && { author: request.author }),
    exactly: [...selected, ...result.staged],
    merge: request.merge,
  };
}

/** A documentation task commits only docs, but it may put another file back as it was. */
function admissionOf(
  { configFile, repository }: Collaborators,
  { type, base }: Task,
): CommitRequest['admit'] {
  if (type !== 'document' || base === null) return undefined;
  return async ({ tree, files }) => {
    const committed = new Set(files);
    const changes = await treeChanges(await repository.git(), base, tree);
    const paths = changes.map(({ path }) => ({ path: toRepoPath(path) }));
    const strays = beyondDocs(configFile.read().config, paths).filter((path) =>
      committed.has(path),
    );
    if (strays.length === 0) return;
    throw new Refusal(
      'not_only_docs',
      'This task may change only documentation, and these files are not:',
      {
        next: 'Nothing was committed. Undo your changes to them, and commit again. If they do need changing, say so with lazy_raise.',
        files: strays.slice(0, FILES_NAMED),
      },
    );
  };
}

/** An agent can end while a hook still runs, and by then the work may be under review. */
function requireRunning(store: Store, { task, number }: LiveTurn): void {
  if (!store.turns.find(task, number)?.outcome) return;
  throw new Refusal('turn_ended', 'The turn ended before the commit could be made.', {
    next: 'Commit in the next turn.',
  });
}
