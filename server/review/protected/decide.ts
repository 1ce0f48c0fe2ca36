import { posix } from 'node:path';
import type { Actor, Call } from '../../../shared/call';
import type { RepoPath } from '../../../shared/ids';
import type { ProtectedDecision, ProtectedFile } from '../../../shared/protocol/protected';
import { Refusal } from '../../../shared/refusal';
import { someNames } from '../../../shared/some-names';
import { ENDED } from '../../../shared/task-status';
import { toRepoPath } from '../../git/raw-path';
import type { Repository } from '../../git/repository';
import { treeChanges } from '../../git/tree-changes';
import type { Task } from '../../store/task-table';
import { isForMember, requireServer } from '../../tasks/clearance';
import { FILES_NAMED } from '../../tasks/uncommitted';
import type { LiveTurn } from '../../turns/live-turns';
import { agentActor } from '../agent-actor';
import type { PatternCollaborators } from '../patterns/maintained';
import { amendStandings, assessBranch, type Assessed } from './assess';
import { settleTask } from './protected-files';
import { ofTheHost, protectionOf } from './protection';
import { isAlwaysProtected } from './violations';

/** Decides all of `files` or none, and returns the whole list. Null takes a decision back. */
export async function decideProtected(
  collaborators: PatternCollaborators,
  task: Task,
  files: readonly RepoPath[],
  decision: ProtectedDecision | null,
  actor: Actor,
  { head, request = null }: { head?: string | undefined; request?: Call['request'] } = {},
): Promise<ProtectedFile[]> {
  const { store, repository } = collaborators;
  const assessed = await assessBranch(collaborators, task);
  const { named, unknown } = pick(assessed, files);
  if (unknown.length > 0) {
    const message = `${task.code} has no change that needs a decision in ${someNames(unknown)}.`;
    throw new Refusal('not_protected', message, {
      next: "Name files from the task's list, by their paths from the project's root.",
      command: `lazy protected ${task.code}`,
      files: unknown.slice(0, FILES_NAMED),
    });
  }
  if (decision === 'approved') await requireApprover(collaborators, task, named, actor);
  const now = { id: task.id, head: named[0]?.range.to ?? null };
  if (head !== undefined && !store.syncs.followsCleanly(now, head)) {
    await requireUnchangedSince(repository, task, named, head);
  }

  return store.transaction(() => {
    requireOpenToDecisions(store.tasks.get(task.id));
    store.requests.claim({ request });
    const decidedBy = decision === null ? null : actor;
    amendStandings(store, task.id, named, { decision, decidedBy, actor });
    return settleTask(store, task.id, assessed, actor);
  });
}

/** The agent's reason for a change. It decides nothing. */
export async function justifyProtected(
  collaborators: PatternCollaborators,
  turn: LiveTurn,
  { file, reason }: { file: RepoPath; reason: string },
): Promise<void> {
  const { store } = collaborators;
  const assessed = await assessBranch(collaborators, store.tasks.get(turn.task));
  const { named } = pick(assessed, [file]);
  if (named.length === 0) {
    const paths = assessed.map(({ change }) => change.path);
    const others = paths.length === 0 ? '' : ` These do: ${someNames(paths)}.`;
    const message = `No committed change to ${someNames([file])} needs a reason.${others}`;
    throw new Refusal('not_protected', message, {
      next: "Commit the change first, and give the file's path from the root of the worktree.",
    });
  }
  const actor = agentActor(store, turn);
  amendStandings(store, turn.task, named, { justification: reason, actor });
}

/** A renamed file answers to either of its names. */
function pick(
  assessed: readonly Assessed[],
  names: readonly RepoPath[],
): { named: Assessed[]; unknown: RepoPath[] } {
  const wanted = new Set<RepoPath | null>(names.map((name) => posix.normalize(name)));
  const named = assessed.filter(
    ({ change }) => wanted.has(change.path) || wanted.has(change.oldPath),
  );
  const found = new Set(named.flatMap(({ change }) => [change.path, change.oldPath]));
  return { named, unknown: names.filter((name) => !found.has(posix.normalize(name))) };
}

/** Once it has landed, a change to lazy.toml runs on the server as `lazy config set` would. */
async function requireApprover(
  { repository, configFile }: PatternCollaborators,
  { code }: Task,
  named: readonly Assessed[],
  actor: Actor,
): Promise<void> {
  if (!isForMember(actor)) return;
  const hosts = ofTheHost(await protectionOf(repository.root, configFile.readForProtection()));
  const files = named.flatMap(({ change }) =>
    isAlwaysProtected(change, hosts) ? change.path : [],
  );
  if (files.length === 0) return;
  requireServer(
    actor,
    `Approving a change to ${someNames(files)}`,
    `lazy protected ${code} --approve FILE`,
  );
}

async function requireUnchangedSince(
  repository: Repository,
  { code }: Task,
  named: readonly Assessed[],
  head: string,
): Promise<void> {
  const now = named[0]?.range.to;
  if (now === undefined || now.startsWith(head)) return;
  const seen = await repository.resolve(head);
  const since = seen === null ? null : await treeChanges(await repository.git(), seen, now);
  const changed = since && new Set(since.map(({ path }) => toRepoPath(path)));
  const files = named.map(({ change }) => change.path).filter((path) => changed?.has(path) ?? true);
  if (files.length === 0) return;
  throw new Refusal('head_moved', `Not as it was at ${head}: ${someNames(files)}.`, {
    next: 'Read the change again, then decide.',
    command: `lazy diff ${code}`,
    files: files.slice(0, FILES_NAMED),
  });
}

function requireOpenToDecisions({ code, status }: Task): void {
  const isLanding = status === 'merging' || status === 'zombie';
  if (!isLanding && !ENDED.includes(status)) return;
  const message = `The protected files of ${code} cannot be decided: it is ${status}.`;
  throw new Refusal(
    'wrong_status',
    message,
    isLanding
      ? { next: 'Wait for that to finish.', command: `lazy wait ${code}` }
      : { next: 'Reopen it.', command: `lazy reopen ${code}` },
  );
}
