import type { CommitId, TaskId } from '../../../shared/ids';
import { RecentValues } from '../../../shared/recent-values';
import type { Finding } from '../../../shared/review';
import { ENDED } from '../../../shared/task-status';
import type { Repository } from '../../git/repository';
import { openReview, type UsableReview } from '../agent-reviews/standing';
import { anchorLocator } from '../anchors/follow-anchors';
import { editsBetween } from '../../git/line-edits';
import { followSpan, type Revision } from '../anchors/line-mapping';
import { branchRange, type DiffCollaborators } from '../diff/change-list';
import { committedFile, editorLines } from '../../git/committed-file';
import type { ShownFile } from './shown-file';

/** A finding with the file and the line that it has in another version than the reviewed one. */
interface PlacedFinding extends Finding {
  /** The line is no longer as the reviewer saw it, so the place is only near. */
  hasChanged: boolean;
}

export interface ShownFinding extends PlacedFinding {
  line: number;
  lineText: string;
}

const PLACEMENTS_KEPT = 50;
const memories = new WeakMap<Repository, RecentValues<PlacedFinding[]>>();

/** Reads a task's open review once, and gives the way to ask what it says of each file. */
export async function openFindings(
  collaborators: DiffCollaborators,
  id: TaskId,
): Promise<(shown: ShownFile) => Promise<ShownFinding[]>> {
  const { store, repository } = collaborators;
  const task = store.tasks.get(id);
  const review = ENDED.includes(task.status) ? null : openReview(store, task);
  const head = review && (await branchRange(collaborators, task))?.to;
  if (!review || !head) return () => Promise.resolve([]);

  const memory = memories.get(repository) ?? new RecentValues(PLACEMENTS_KEPT, () => 1);
  memories.set(repository, memory);
  return async (shown) => {
    const commit = shown.kind === 'diff' ? shown.to : head;
    const all = await memory.get(`${review.id} ${commit}`, () =>
      placeFindings(repository, review, commit),
    );
    // An earlier commit may not have the line yet, and then the finding is not about it.
    const findings = all.filter(
      ({ file, hasChanged }) => file === shown.file && (!hasChanged || commit === head),
    );
    return findings.length === 0 ? [] : showIn(repository, shown, commit, findings);
  };
}

async function placeFindings(
  repository: Repository,
  { head, submission }: UsableReview,
  commit: CommitId,
): Promise<PlacedFinding[]> {
  if ((await repository.resolve(commit)) === null) return [];
  const locate = anchorLocator(repository);
  const placed: PlacedFinding[] = [];
  for (const finding of submission.findings) {
    const line = finding.line ?? 1;
    const { file } = finding;
    const anchor = { file, side: 'new', line, endLine: line, commit: head, snippet: '' } as const;
    const found = await locate(anchor, commit);
    const isOnLine = finding.line !== null;
    placed.push({
      ...finding,
      file: found.file,
      line: isOnLine ? (found.line ?? found.near ?? null) : null,
      hasChanged: isOnLine && found.state === 'outdated',
    });
  }
  return placed;
}

async function showIn(
  repository: Repository,
  shown: ShownFile,
  commit: CommitId,
  findings: readonly PlacedFinding[],
): Promise<ShownFinding[]> {
  const committed = await committedFile(repository, commit, shown.file);
  // Only a deleted file has its findings on the old side.
  if (shown.kind === 'diff' && (shown.side === 'old') !== (committed === null)) return [];

  const before = committed?.lines ?? [];
  const after = shown.kind === 'worktree' && shown.text !== null ? editorLines(shown.text) : before;
  const revision = { before, after, edits: editsBetween(before, after) };
  return findings.map((finding) => {
    const followed = follow(revision, finding);
    // A reviewer can name a line past the end.
    const line = Math.max(1, Math.min(followed.line ?? 1, after.length));
    return { ...followed, line, lineText: after[line - 1] ?? '' };
  });
}

function follow(revision: Revision, finding: PlacedFinding): PlacedFinding {
  const { line } = finding;
  if (line === null || line > revision.before.length) return finding;
  const followed = followSpan(revision, { line, endLine: line });
  return followed.kind === 'kept'
    ? { ...finding, line: followed.span.line }
    : { ...finding, line: followed.near, hasChanged: true };
}
