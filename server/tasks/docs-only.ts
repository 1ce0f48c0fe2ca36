import { posix } from 'node:path';
import type { FileChange } from '../../shared/file-change';
import type { RepoPath } from '../../shared/ids';
import type { Config } from '../config/schema';
import { pathMatcher } from '../workspace/path-patterns';

/** The paths that a task of type `document` may not touch. A rename counts under both its names. */
export function beyondDocs(
  { permissions }: Config,
  changes: readonly (Pick<FileChange, 'path'> & { oldPath?: RepoPath | null })[],
): RepoPath[] {
  const matches = pathMatcher(permissions.docs);
  const isInPlace = pathMatcher(permissions.docs.filter((pattern) => pattern.includes('/')));
  // A pattern without a slash names files, or a folder called x.md could hold anything.
  const isDoc = (path: RepoPath): boolean =>
    matches(path) && (isInPlace(path) || matches(posix.basename(path)));
  const paths = changes.flatMap(({ path, oldPath }) => (oldPath ? [oldPath, path] : [path]));
  return [...new Set(paths)].filter((path) => !isDoc(path));
}
