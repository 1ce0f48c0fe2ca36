import type { FileChange } from '../../../shared/file-change';
import { pathMatcher } from '../../workspace/path-patterns';

/** A rename counts under either of its names. */
export function changesMatching(pattern: string, changes: readonly FileChange[]): FileChange[] {
  const matches = pathMatcher([pattern]);
  return changes.filter(({ path, oldPath }) => matches(path) || (oldPath && matches(oldPath)));
}
