import type { FileChange } from '../../../shared/file-change';
import type { RepoPath } from '../../../shared/ids';
import { parsePatterns } from '../../workspace/path-patterns';

/** As in `.gitignore`, a pattern with no slash before its end matches at any depth. */
export function pathMatcher(patterns: readonly string[]): (path: RepoPath) => boolean {
  const parsed = parsePatterns(
    patterns.map((pattern) => pattern.replace(/^(!?)([^/!][^/]*\/?)$/, '$1**/$2')),
  );
  // The expression that a glob becomes would stop at a line break in a name.
  return (path) => parsed.matches(path.replace(/[\n\r\u2028\u2029]/g, ' '));
}

/** A rename counts under either of its names. */
export function changesMatching(pattern: string, changes: readonly FileChange[]): FileChange[] {
  const matches = pathMatcher([pattern]);
  return changes.filter(({ path, oldPath }) => matches(path) || (oldPath && matches(oldPath)));
}
