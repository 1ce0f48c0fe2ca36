import type { AnchorSide } from '../../../shared/anchor';
import type { CommitId, RepoPath, TaskId } from '../../../shared/ids';
import { RecentValues } from '../../../shared/recent-values';
import { blobAt, type BlobId, rawText } from '../../git/file-versions';
import type { Repository } from '../../git/repository';
import { readable } from '../anchors/follow-anchors';
import { splitLines } from '../anchors/line-mapping';

/** A task's file as an editor shows it. */
export type ShownFile = { task: TaskId; file: RepoPath } & (
  | {
      kind: 'diff';
      side: AnchorSide;
      /** The diff's last commit, whichever the side. */
      to: CommitId;
    }
  | {
      kind: 'worktree';
      /** Saved or not. Null if the editor has not sent it. */
      text: string | null;
    }
);

export interface CommittedFile {
  blob: BlobId;
  /** Null if it is binary or huge. */
  lines: readonly string[] | null;
}

const CHARACTERS_KEPT = 4_000_000;
const ENTRY_WEIGHT = 1000;

/** An editor asks again at each keystroke, and a commit's files never change. */
const memories = new WeakMap<Repository, RecentValues<CommittedFile | null>>();

/** Null if the commit has no such file. */
export function committedFile(
  repository: Repository,
  commit: CommitId,
  file: RepoPath,
): Promise<CommittedFile | null> {
  const memory = memories.get(repository) ?? new RecentValues(CHARACTERS_KEPT, weightOf);
  memories.set(repository, memory);
  return memory.get(`${commit} ${file}`, async () => {
    const blob = await blobAt(repository, commit, file);
    if (blob === null) return null;
    const text = await rawText(repository, blob);
    return { blob, lines: text === null ? null : editorLines(readable([text])) };
  });
}

/** Editors hide a byte order mark. */
export function editorLines(text: string): string[] {
  return splitLines(text.replace(/^\ufeff/, ''));
}

function weightOf(file: CommittedFile | null): number {
  return (file?.lines ?? []).reduce((sum, line) => sum + line.length + 1, ENTRY_WEIGHT);
}
