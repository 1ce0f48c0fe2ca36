import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { branchRef } from '../branch-name';
import { entryAt, replaceFile, textAt } from '../disk';
import { unexplainedWriteFailure } from '../disk-faults';
import { explainOutput } from '../explain-output';
import type { Repository } from '../repository';
import type { DetachedShell } from './detached-shell';
import type { PublishIntent } from './intent';

/** The commit point. A refusal means that the branch is where it was. */
export async function moveBranch(
  repo: Repository,
  shell: DetachedShell,
  intent: PublishIntent,
): Promise<'published' | 'target_moved'> {
  const { target, from, to } = intent;
  const { succeeded, output } = await shell.git(
    ['update-ref', '-m', 'lazy: merge', branchRef(target), to, from],
    { env: { GIT_DIR: await neutralGitDir(repo) } },
  );
  if (succeeded) return 'published';

  const state = await targetState(repo, intent);
  if (state !== 'unmoved') return state;
  const lock = output.includes('cannot lock references')
    ? join(repo.commonDir, 'reftable/tables.list.lock')
    : /Unable to create '(.*\.lock)': File exists/.exec(output)?.[1];
  if (lock !== undefined) {
    throw new Refusal('ref_locked', `The branch ${target} is locked by ${lock}.`, {
      next: 'If no git command is running, remove the file. Then try again.',
      command: `rm ${shellQuote(lock)}`,
      files: [lock],
    });
  }
  const full = await unexplainedWriteFailure(output, repo.commonDir);
  if (full !== null) throw full;
  throw new Refusal('ref_not_moved', `git could not move ${target}: ${explainOutput(output)}.`, {
    next: 'Remove the cause, then try again.',
  });
}

/** Ancestry is the proof that work landed. A trailer is not: it is still there after a revert. */
export async function targetState(
  repo: Repository,
  { target, from, to }: PublishIntent,
): Promise<'unmoved' | 'published' | 'target_moved'> {
  const tip = await repo.branchTip(target);
  if (tip === to) return 'published';
  if (tip === from) return 'unmoved';
  // A squash that never landed is unreachable, so git may have collected it.
  if (tip === null || (await repo.resolve(to)) === null) return 'target_moved';
  return (await repo.isAncestor(to, tip)) ? 'published' : 'target_moved';
}

/** Call once the intent's processes are dead: a lock that holds their commit was theirs. */
export async function removeOwnRefLock(repo: Repository, intent: PublishIntent): Promise<void> {
  const lock = join(repo.commonDir, `${branchRef(intent.target)}.lock`);
  if ((await textAt(lock))?.trim() === intent.to) await rm(lock);
}

/** A git dir on no branch. Through one that is on the target, git would lock its HEAD as well. */
async function neutralGitDir(repo: Repository): Promise<string> {
  if ((await repo.settings()).usesReftable) return repo.commonDir;
  const gitDir = join(repo.commonDir, 'lazy-neutral');
  if ((await entryAt(join(gitDir, 'HEAD'))) === null) {
    await mkdir(gitDir, { recursive: true });
    await replaceFile(join(gitDir, 'commondir'), '..\n');
    await replaceFile(join(gitDir, 'HEAD'), 'ref: refs/lazy/none\n');
  }
  return gitDir;
}
