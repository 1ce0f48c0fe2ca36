import type { CommitId, RepoPath } from '../../shared/ids';
import { RecentValues } from '../../shared/recent-values';
import { blobAt, type BlobId, rawText } from './file-versions';
import type { Repository } from './repository';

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
    return {
      blob,
      lines: text === null ? null : editorLines(Buffer.from(text, 'latin1').toString()),
    };
  });
}

/** Without their endings, and without the byte order mark that editors hide. */
export function editorLines(text: string): string[] {
  const lines = text.replace(/^\ufeff/, '').split(/\r?\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

function weightOf(file: CommittedFile | null): number {
  return (file?.lines ?? []).reduce((sum, line) => sum + line.length + 1, ENTRY_WEIGHT);
}
