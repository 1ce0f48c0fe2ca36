import type { AnchorSide, LineAnchor } from '../../../shared/anchor';
import type { FileChange } from '../../../shared/file-change';
import type { RepoPath } from '../../../shared/ids';
import type { Params, Result } from '../../../shared/protocol/methods';
import type { ThreadPlace } from '../../../shared/protocol/threads';
import type { ChangeRange } from '../../tasks/change-range';
import { findTask } from '../../tasks/find-task';
import { anchorLocator, type Locate } from '../anchors/follow-anchors';
import { changesIn } from '../diff/change-list';
import { pinned, requireBranchRange } from '../diff/scope';
import { THREADS_PER_PAGE } from './list-threads';
import type { ThreadCollaborators } from './positions';

interface Diff extends ChangeRange {
  /** The changed files, by their path on each side that has them. */
  files: Record<AnchorSide, Map<RepoPath, FileChange>>;
}

export async function listPlaces(
  collaborators: ThreadCollaborators,
  params: Params<'lazy/threads/places'>,
): Promise<Result<'lazy/threads/places'>> {
  const { store, repository } = collaborators;
  const task = findTask(store, params.task);
  const { from, to } = await (params.range === undefined
    ? requireBranchRange(collaborators, task)
    : pinned(repository, task, params.range));
  const candidates = store.threads.list(task.id, {
    after: Number(params.cursor ?? 0),
    filed: null,
    limit: THREADS_PER_PAGE + 1,
  });
  const threads = candidates.slice(0, THREADS_PER_PAGE);
  const diff = { from, to, files: bySide(await changesIn(repository, { from, to })) };

  const locate = anchorLocator(repository);
  const items: ThreadPlace[] = [];
  for (const { id, lines } of threads) {
    const place = lines === null ? null : await placeIn(diff, lines, locate);
    if (place !== null) items.push({ thread: id, ...place });
  }
  const next = threads.length < candidates.length ? String(threads.at(-1)?.id) : null;
  return { items, next, from, to };
}

function bySide(changes: readonly FileChange[]): Diff['files'] {
  const files: Diff['files'] = { old: new Map(), new: new Map() };
  for (const change of changes) {
    if (change.oldBlob !== null) files.old.set(change.oldPath ?? change.path, change);
    if (change.newBlob !== null) files.new.set(change.path, change);
  }
  return files;
}

/** On the side that it was written on if its lines are there, or else by what became of them. */
async function placeIn(
  diff: Diff,
  anchor: LineAnchor,
  locate: Locate,
): Promise<Omit<ThreadPlace, 'thread'> | null> {
  const on = async (side: AnchorSide): Promise<Omit<ThreadPlace, 'thread'> | null> => {
    const position = await locate(anchor, side === 'old' ? diff.from : diff.to);
    const change = diff.files[side].get(position.file);
    if (change?.kind !== 'text' && change?.kind !== 'link') return null;
    const { path, oldPath, pathBase64 } = change;
    const line = position.line ?? position.near ?? 1;
    const span = { line, endLine: position.endLine ?? line, hasLines: position.line !== null };
    return { path, oldPath, ...(pathBase64 !== undefined && { pathBase64 }), side, ...span };
  };
  const written = anchor.side === 'old' || anchor.wasOldSide === true ? await on('old') : null;
  if (written?.hasLines === true) return written;
  return (await on('new')) ?? on('old');
}
