import type { CommitId, RepoPath } from '../../shared/ids';
import { baseAgainst, changedFiles } from './diff';
import { haveSameFiles } from './hand-merge';
import { makeCommit } from './make-commit';
import { mergeOnBase } from './merge-trees';
import { ownCommits } from './own-commits';
import type { Repository } from './repository';

/** Past this many, replaying commits one by one is slow, and they become one. */
const COMMITS_REPLAYED = 50;

/** What changed from `base` to `head` is the work. */
export interface Work {
  base: CommitId;
  head: CommitId;
}

export interface MoveRequest extends Work {
  tip: CommitId;
  /** Whether `tip` has the change of `base` as a squash, although it lacks the commits. */
  isBaseSquashed: boolean;
  /** Other commits of the branch that are not part of the work. */
  formerBases: readonly CommitId[];
  messages: { merge: string; whole: string };
}

/** With conflicts, the files are as they were, and a sync with the tip merges on the new base. */
export type MovedWork = Work & { conflicts: RepoPath[] };

/**
 * Puts work on another tip, without what only its old base had. No ref or checkout is touched.
 *
 * Commits that are left behind must also leave the branch's history. If the target later merged
 * them, git would take their absence here for a deletion.
 */
export async function moveWork(repo: Repository, request: MoveRequest): Promise<MovedWork> {
  const { head, tip, messages } = request;
  const base = await baseAgainst(repo, request);
  if (base === head || base === tip)
    return { base: tip, head: base === tip ? head : tip, conflicts: [] };

  const keepsHistory = request.isBaseSquashed || (await repo.isAncestor(base, tip));
  const { tree, isClean, conflicts } = await mergeOnBase(repo, { base, ours: head, theirs: tip });
  if (!isClean) {
    const work = keepsHistory ? { base, head } : await setApart(repo, { ...request, base });
    return { ...work, conflicts };
  }
  const moved = keepsHistory
    ? await makeCommit(repo, { files: tree, parents: [head, tip], message: messages.merge })
    : await rebuild(repo, { ...request, base }, tip, tree);
  return { base: tip, head: moved, conflicts: [] };
}

/** Whether two pieces of work change the same files from and to the same contents. */
export async function isSameChange(repo: Repository, one: Work, other: Work): Promise<boolean> {
  const [first, second] = await Promise.all(
    [one, other].map(({ base, head }) => changedFiles(repo, base, head)),
  );
  return JSON.stringify(first) === JSON.stringify(second);
}

/** The same files on a stand-in for the base, in a history that lacks the tip, which a sync can then merge. */
async function setApart(repo: Repository, request: MoveRequest): Promise<Work> {
  const fork = await repo.mergeBase(request.base, request.tip);
  const root = fork === request.tip ? await repo.resolve(`${fork}^`) : fork;
  const base = await makeCommit(repo, {
    files: request.base,
    parents: root === null ? [] : [root],
    message: 'The files on which this work began',
  });
  return { base, head: await rebuild(repo, request, base, request.head) };
}

/** Commits on `onto` that end with `files`: the work's own where they lead there, or else one. */
async function rebuild(
  repo: Repository,
  request: MoveRequest,
  onto: CommitId,
  files: string,
): Promise<CommitId> {
  const known = [request.base, ...request.formerBases];
  const commits = await ownCommits(repo, request.head, known, COMMITS_REPLAYED + 1);
  const ids = commits.map(({ id }) => id);
  const replayed = ids.length > COMMITS_REPLAYED ? null : await replay(repo, ids, onto);
  if (replayed !== null && (await haveSameFiles(repo, replayed, files))) return replayed;
  const subjects = commits.map(({ subject }) => `- ${subject}`).join('\n');
  const message = `${request.messages.whole}\n\n${subjects}`;
  return makeCommit(repo, { files, parents: [onto], message });
}

/** Null if one of them does not apply. */
async function replay(
  repo: Repository,
  commits: readonly CommitId[],
  onto: CommitId,
): Promise<CommitId | null> {
  const git = await repo.git();
  let head = onto;
  for (const commit of commits) {
    const format = '--format=%P%x00%an%x00%ae%x00%aI%x00%B';
    const facts = await git.text([
      'rev-list',
      '--max-count=1',
      '--no-commit-header',
      format,
      commit,
    ]);
    const [base = '', name = '', email = '', date = '', message = ''] = facts.split('\0');
    if (base === '' || name === '' || message.trim() === '') return null;
    const { tree, isClean, oursTree } = await mergeOnBase(repo, {
      base,
      ours: head,
      theirs: commit,
    });
    if (!isClean) return null;
    if (tree === oursTree) continue;
    const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
    head = await makeCommit(repo, { files: tree, parents: [head], message, author });
  }
  return head;
}
