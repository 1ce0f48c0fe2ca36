import type { CommitId, RepoPath } from '../../shared/ids';
import { explainMissingObjects } from './partial-clone';
import type { Repository } from './repository';

/** What a tree holds under one name. A submodule's `id` is a commit of another repository. */
export interface TreeEntry {
  mode: string;
  id: string;
}

/** Null for a folder, and for a path that is not there. Follows no link. */
export async function treeEntry(
  repo: Repository,
  tree: CommitId,
  path: RepoPath,
): Promise<TreeEntry | null> {
  const isTreePath = path.split('/').every((part) => !/^\.{0,2}$|\0/.test(part));
  if (!isTreePath) return null;
  const git = await repo.git();
  const output = await git.text(['ls-tree', '-z', '--full-tree', '--end-of-options', tree, path]);
  const [, mode, id] = /^(\d+) (?:blob|commit) ([0-9a-f]+)\t/.exec(output) ?? [];
  return mode === undefined || id === undefined ? null : { mode, id };
}

export async function blobSize(repo: Repository, blob: string): Promise<number> {
  const git = await repo.git();
  return Number(await git.text(['cat-file', '-s', blob]).catch(explainMissingObjects));
}

/** The stored bytes, with no filter or line-end conversion. Leaving the loop ends git. */
export async function* blobBytes(repo: Repository, blob: string): AsyncGenerator<Buffer> {
  yield* (await repo.git()).stream(['cat-file', 'blob', blob]) as AsyncIterable<Buffer>;
}

export async function blobStart(repo: Repository, blob: string, length: number): Promise<Buffer> {
  let start = Buffer.alloc(0);
  for await (const chunk of blobBytes(repo, blob)) {
    start = Buffer.concat([start, chunk]);
    if (start.length >= length) break;
  }
  return start.subarray(0, length);
}

/** Nothing refers to the object, so git collects it in time. */
export async function writeObject(
  repo: Repository,
  type: 'blob' | 'tree',
  content: string,
): Promise<string> {
  const git = await repo.git();
  return git.text(['hash-object', '-w', '-t', type, '--stdin'], { input: content });
}

/** Whether each id names a commit or a tree that the repository still has. */
export async function hasTrees(repo: Repository, ids: readonly string[]): Promise<boolean> {
  const git = await repo.git();
  const input = ids.map((id) => `${id}^{tree}\n`).join('');
  const types = await git.text(['cat-file', '--batch-check=%(objecttype)'], { input });
  return types.split('\n').every((type) => type === 'tree');
}
