import type { CommitId } from '../../shared/ids';
import { splitNul, type RawPath } from './raw-path';
import type { Repository } from './repository';
import type { Git } from './run-git';

export const ABSENT_MODE = '000000';
export const SUBMODULE_MODE = '160000';

export interface TreeChange {
  path: RawPath;
  oldMode: string;
  newMode: string;
  /** All zeros where the mode is `ABSENT_MODE`. */
  oldId: string;
  newId: string;
  /** Git's letter: A, D, M, T, or U for an unresolved conflict in an index. */
  status: string;
}

const RAW = ['--raw', '-z', '--no-renames', '--ignore-submodules=none'];

/** Reads no file's content, so it is quick and needs no download in a partial clone. */
export function treeChanges(git: Git, from: string, to: string): Promise<TreeChange[]> {
  return read(git, ['diff-tree', '-r', ...RAW, from, to, '--']);
}

const latest = new WeakMap<Repository, { span: string; changes: Promise<TreeChange[]> }>();

/** `treeChanges` with the last answer remembered, since a gate and the publish ask the same. */
export function commitChanges(
  repo: Repository,
  from: CommitId,
  to: CommitId,
): Promise<TreeChange[]> {
  const span = `${from} ${to}`;
  const known = latest.get(repo);
  if (known?.span === span) return known.changes;
  const changes = repo.git().then((git) => treeChanges(git, from, to));
  latest.set(repo, { span, changes });
  // This also lets a caller ask ahead of time and never look at the answer.
  changes.catch(() => latest.delete(repo));
  return changes;
}

/** How the index differs from a commit. */
export function indexChanges(git: Git, commit: string): Promise<TreeChange[]> {
  return read(git, indexChangesCommand(commit));
}

export function indexChangesCommand(commit: string): string[] {
  return ['diff-index', '--cached', ...RAW, commit, '--'];
}

async function read(git: Git, args: string[]): Promise<TreeChange[]> {
  return parseChanges((await git.run(args)).stdout);
}

export function parseChanges(output: Buffer): TreeChange[] {
  const fields = splitNul(output);
  const changes: TreeChange[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const words = (fields[index] ?? '').slice(1).split(' ');
    const [oldMode = '', newMode = '', oldId = '', newId = '', status = ''] = words;
    changes.push({ path: fields[index + 1] ?? '', oldMode, newMode, oldId, newId, status });
  }
  return changes;
}
