import type { DiffDocument } from '../../shared/diff-document';
import type { ThreadPlace, ThreadView } from '../../shared/protocol/threads';
import type { TaskRef } from '../task-ref';

/** Where the daemon says that a task's threads stand in one diff. */
export interface Places {
  from: string;
  to: string;
  byThread: ReadonlyMap<number, ThreadPlace>;
}

export interface Spot {
  document: DiffDocument;
  place: ThreadPlace;
}

export function rangeKey({ from, to }: { from: string; to: string }): string {
  return `${from}..${to}`;
}

/** A thread's spot in the whole branch as it is now. Null if it is on no file of that diff. */
export function homeSpot(ref: TaskRef, { id }: ThreadView, branch: Places | null): Spot | null {
  const place = branch?.byThread.get(id);
  if (branch === null || place === undefined) return null;
  const { path: file, oldPath, pathBase64, side } = place;
  const document: DiffDocument = {
    ...{ project: ref.project, task: ref.task, file, side, from: branch.from, to: branch.to },
    ...(oldPath !== null && side === 'old' && { oldFile: oldPath }),
    ...(pathBase64 !== undefined && { pathBase64 }),
    scope: { kind: 'branch' },
  };
  return { document, place };
}

/** A thread's spots in these documents of its task, each by that document's own commits. */
export function spotsAmong(
  documents: readonly DiffDocument[],
  thread: ThreadView,
  placesByRange: ReadonlyMap<string, Places>,
): Spot[] {
  return documents.flatMap((document) => {
    const place = placesByRange.get(rangeKey(document))?.byThread.get(thread.id);
    if (place?.path !== document.file || place.side !== document.side) return [];
    // Lines that are there now and not in this diff were written later, and so was the thread.
    return place.hasLines || thread.anchor === 'outdated' ? [{ document, place }] : [];
  });
}
