import type { FileChange } from '../../shared/file-change';
import { type FileName, findFile } from '../../shared/file-key';

/** All the files, from the one beside `current` round to `current` itself. */
export function filesAfter(
  files: readonly FileChange[],
  current: FileName | null,
  direction: 'next' | 'previous',
): FileChange[] {
  const ordered = direction === 'next' ? files : files.toReversed();
  const found = current === null ? undefined : findFile(ordered, current);
  const start = found === undefined ? 0 : ordered.indexOf(found) + 1;
  return [...ordered.slice(start), ...ordered.slice(0, start)];
}
