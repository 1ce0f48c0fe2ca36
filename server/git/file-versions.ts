import type { CommitId, RepoPath } from '../../shared/ids';
import { treeEntry } from './blobs';
import { explainMissingObjects } from './partial-clone';
import type { Repository } from './repository';
import { GitError } from './run-git';
import { ABSENT_MODE, SUBMODULE_MODE } from './tree-changes';

export type BlobId = string;

/** What became of a file between two commits. */
export interface FileFate {
  path: RepoPath;
  before: BlobId;
  /** Null if it is no longer a file. */
  after: BlobId | null;
}

/** Lines that gave way to others. Starts count from 1; either count can be 0. */
export interface LineEdit {
  oldStart: number;
  oldCount: number;
  newStart: number;
  newCount: number;
}

const LARGEST_TEXT_BYTES = 32 * 1024 * 1024;
const RAW_DIFF = ['diff-tree', '-r', '--raw', '-z', '--no-abbrev', '--find-renames'];

/** Null unless the path is exactly that of a file or link in the commit. */
export async function blobAt(
  repo: Repository,
  commit: CommitId,
  path: RepoPath,
): Promise<BlobId | null> {
  const entry = await treeEntry(repo, commit, path);
  return entry === null || entry.mode === SUBMODULE_MODE ? null : entry.id;
}

/** One character per byte, so that any encoding compares exactly. Null if binary or huge. */
export async function rawText(repo: Repository, blob: BlobId): Promise<string | null> {
  const git = await repo.git();
  try {
    const { stdout } = await git.run(['cat-file', 'blob', blob], { maxBytes: LARGEST_TEXT_BYTES });
    // Git's own test for a binary file.
    return stdout.subarray(0, 8000).includes(0) ? null : stdout.toString('latin1');
  } catch (error) {
    if (error instanceof GitError && error.reason === 'too_much_output') return null;
    return explainMissingObjects(error);
  }
}

/** By their path in `from`, the files that differ in `to`. */
export async function fileFates(
  repo: Repository,
  from: CommitId,
  to: CommitId,
): Promise<Map<RepoPath, FileFate>> {
  const git = await repo.git();
  const output = await git.text([...RAW_DIFF, from, to, '--']).catch(explainMissingObjects);
  return new Map(parseFates(output));
}

/** Each rename on the way to `to`, in order. It finds a file that was renamed, then rewritten. */
export async function renamesBetween(
  repo: Repository,
  from: CommitId,
  to: CommitId,
): Promise<{ from: RepoPath; to: RepoPath }[]> {
  const git = await repo.git();
  const range = `${from}..${to}`;
  const commits = await git.text(['rev-list', '--first-parent', '--reverse', '--parents', range]);
  const input = `${commits.replace(/^(\w+ \w+) .*$/gm, '$1')}\n`;
  const output = await git
    .text([...RAW_DIFF, '--diff-filter=R', '--no-commit-id', '--stdin'], { input })
    .catch(explainMissingObjects);
  return parseFates(output).map(([oldPath, { path }]) => ({ from: oldPath, to: path }));
}

/** In order. A change of line ending is no edit. */
export async function lineEdits(repo: Repository, from: BlobId, to: BlobId): Promise<LineEdit[]> {
  const git = await repo.git();
  // Only `git diff` compares blobs, so each preference that it would read is overridden.
  const { stdout } = await git.run([
    ...['diff', '--no-ext-diff', '--no-textconv', '--no-color', '--no-relative', '--text'],
    ...['--unified=0', '--inter-hunk-context=0', '--ignore-cr-at-eol'],
    // Patience pairs distinctive lines first, where the default would pair braces and blanks.
    ...['--diff-algorithm=patience', '--indent-heuristic', from, to, '--'],
  ]);
  const headers = stdout.toString('latin1').matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? /g);
  return [...headers].map(([, oldStart, oldCount = '1', newStart, newCount = '1']) => ({
    // For an empty side git names the line before the place.
    oldStart: Number(oldStart) + (oldCount === '0' ? 1 : 0),
    oldCount: Number(oldCount),
    newStart: Number(newStart) + (newCount === '0' ? 1 : 0),
    newCount: Number(newCount),
  }));
}

function parseFates(output: string): [RepoPath, FileFate][] {
  const fields = output.split('\0').values();
  const next = (): string => fields.next().value ?? '';
  const fates: [RepoPath, FileFate][] = [];
  for (let field = next(); field.startsWith(':'); field = next()) {
    const [, newMode = '', before = '', after = '', status = ''] = field.split(' ');
    const oldPath = next();
    const path = status.startsWith('R') ? next() : oldPath;
    const isFile = newMode !== ABSENT_MODE && newMode !== SUBMODULE_MODE;
    if (status !== 'A') fates.push([oldPath, { path, before, after: isFile ? after : null }]);
  }
  return fates;
}
