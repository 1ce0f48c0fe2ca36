import type { CommitId, RepoPath } from '../../../shared/ids';
import { counted } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import { trackingRef } from '../../git/fetch-branch';
import { changesIn } from '../../review/diff/change-list';
import type { PatternCollaborators } from '../../review/patterns/maintained';
import { refreshProtected } from '../../review/protected/protected-files';
import { protectionOf } from '../../review/protected/protection';
import { violationsIn } from '../../review/protected/violations';
import type { Task } from '../../store/task-table';
import { lineOf, parentOf } from '../../tasks/tree';
import { FILES_NAMED } from '../../tasks/uncommitted';

/**
 * Refuses unless every protected change in `head` is approved, since a forge runs what is pushed
 * with the repository's secrets. False if the branch has moved on, so that nothing can be said.
 */
export async function isApprovedHead(
  collaborators: PatternCollaborators,
  task: Task,
  { head, remote }: { head: CommitId; remote: string },
): Promise<boolean> {
  const { store } = collaborators;
  const files = await refreshProtected(collaborators, task);
  if (store.tasks.get(task.id).head !== head) return false;
  const own = files.filter(({ decision }) => decision !== 'approved').map(({ path }) => path);
  if (own.length > 0) {
    const message = `${task.code} is not pushed, because it changes ${counted(own.length, 'protected file')} without approval.`;
    throw new Refusal('protected_unpushed', message, {
      next: 'Approve each change, or reject it and send the task back, which restores the file.',
      command: `lazy protected ${task.code}`,
      files: own.slice(0, FILES_NAMED),
    });
  }
  await requireApprovedBase(collaborators, task, remote);
  return true;
}

/** The part of that check which no commit on the task's own branch can outdate. */
export async function requireApprovedBase(
  collaborators: PatternCollaborators,
  task: Task,
  remote: string,
): Promise<void> {
  const inherited = await inheritedFiles(collaborators, task, remote);
  if (inherited.length === 0) return;
  const message = `${task.code} is not pushed, because it has ${counted(inherited.length, 'unapproved protected change')} of ${task.parent} in it.`;
  throw new Refusal('protected_unpushed', message, {
    next: `Decide on them in ${task.parent}, and then run "lazy sync ${task.code}".`,
    command: `lazy protected ${task.parent}`,
    files: inherited.slice(0, FILES_NAMED),
  });
}

/** A subtask's branch holds its parent's work as that once was, which no gate of its own has seen. */
async function inheritedFiles(
  { store, repository, configFile }: PatternCollaborators,
  task: Task,
  remote: string,
): Promise<RepoPath[]> {
  const { base } = task;
  if (base === null || parentOf(store, task) === null) return [];
  const above = lineOf(store, task).filter(({ id }) => id !== task.id);
  const outermost = above.find(({ parent }) => parent === null)?.base ?? null;
  const from = outermost && (await repository.mergeBase(outermost, base));
  if (from === null) return [];

  const protection = await protectionOf(repository.root, configFile.readForProtection());
  const records = above.flatMap(({ id }) => store.protectedFiles.ofTask(id));
  const approved = records.flatMap((each) =>
    each.decision === 'approved' ? each.fingerprint : [],
  );
  const suspects = violationsIn(await changesIn(repository, { from, to: base }), protection)
    .filter(({ fingerprint }) => !approved.includes(fingerprint))
    .map(({ change }) => change.path);

  // A file that is the same in the parent's pushed branch has been through this check.
  const pushed =
    suspects.length > 0 && (await repository.resolve(trackingRef(remote, task.target)));
  if (!pushed) return suspects;
  const changes = await changesIn(repository, { from: pushed, to: base });
  const differing = new Set(changes.flatMap(({ path, oldPath }) => [path, oldPath]));
  return suspects.filter((path) => differing.has(path));
}
