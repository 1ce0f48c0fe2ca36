import type { FileChange } from '../../shared/file-change';
import type { RepoPath } from '../../shared/ids';
import type { Config } from '../config/schema';
import { pathMatcher } from '../workspace/path-patterns';

/** The paths that a task of type `document` may not touch. A rename counts under both its names. */
export function beyondDocs(
  { permissions }: Config,
  changes: readonly (Pick<FileChange, 'path'> & { oldPath?: RepoPath | null })[],
): RepoPath[] {
  const isDoc = pathMatcher(permissions.docs);
  const paths = changes.flatMap(({ path, oldPath }) => (oldPath ? [oldPath, path] : [path]));
  return [...new Set(paths)].filter((path) => !isDoc(path));
}
