import type { CommitId, RepoPath } from '../../../shared/ids';
import type { CommittedLine } from '../../git/blame';
import { committedFile } from '../../git/committed-file';
import { fileFates, type LineEdit, lineEdits } from '../../git/file-versions';
import type { Repository } from '../../git/repository';

/** What stands for a line in another version: itself, or the lines in its place, which may be none. */
export interface Counterpart {
  isSame: boolean;
  line: number;
  endLine: number;
}

/** `edits` lead from the line's version to the other. */
export function counterpartOf(edits: readonly LineEdit[], line: number): Counterpart {
  let shift = 0;
  for (const { oldStart, oldCount, newStart, newCount } of edits) {
    if (line < oldStart) break;
    if (line < oldStart + oldCount) {
      // As many lines for as many were most likely changed one by one.
      const own = newStart + line - oldStart;
      return oldCount === newCount
        ? { isSame: false, line: own, endLine: own }
        : { isSame: false, line: newStart, endLine: newStart + newCount - 1 };
    }
    shift += newCount - oldCount;
  }
  return { isSame: true, line: line + shift, endLine: line + shift };
}

/** Null if the other commit lacks the file under any name, or git no longer has that commit. */
export async function counterpartIn(
  repository: Repository,
  from: CommittedLine,
  commit: CommitId,
): Promise<(Counterpart & { file: RepoPath }) | null> {
  if ((await repository.resolve(commit)) === null) return null;
  const isThere = (await committedFile(repository, commit, from.file)) !== null;
  const file = isThere
    ? from.file
    : (await fileFates(repository, from.commit, commit)).get(from.file)?.path;
  if (file === undefined) return null;
  const [own, other] = await Promise.all([
    committedFile(repository, from.commit, from.file),
    committedFile(repository, commit, file),
  ]);
  if (!own?.lines || !other?.lines) return null;
  const edits = own.blob === other.blob ? [] : await lineEdits(repository, own.blob, other.blob);
  const found = counterpartOf(edits, from.line);
  // A last line that only gained or lost its ending is an edit to git.
  const hasSameText =
    found.line === found.endLine && other.lines[found.line - 1] === own.lines[from.line - 1];
  return { ...found, isSame: hasSameText, file };
}

/** The very same line in another commit. */
export async function sameLineIn(
  repository: Repository,
  from: CommittedLine,
  commit: CommitId,
): Promise<CommittedLine | null> {
  const found = await counterpartIn(repository, from, commit);
  return found?.isSame ? { commit, file: found.file, line: found.line } : null;
}
