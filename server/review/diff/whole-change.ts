import { addAbortSignal } from 'node:stream';
import type { Call } from '../../../shared/call';
import type { Params, Result } from '../../../shared/protocol/methods';
import { patchStream } from '../../git/diff';
import { filterPatch } from '../../git/filter-patch';
import type { DiffCollaborators } from './change-list';
import { describeMark } from './review-mark';
import { type Scope, scopedChange } from './scope';

const FILES_PER_PAGE = 2500;

export async function listChangedFiles(
  collaborators: DiffCollaborators,
  params: Params<'lazy/diff/files'>,
  { actor }: Pick<Call, 'actor'>,
): Promise<Result<'lazy/diff/files'>> {
  const { task, files, from, to, conflicts } = await scopedChange(collaborators, params, actor);
  const mark = collaborators.store.reviewMarks.find(task.id, actor);
  const start = Number(params.cursor ?? 0);
  const end = start + FILES_PER_PAGE;
  return {
    items: files.slice(start, end),
    next: end < files.length ? String(end) : null,
    total: files.length,
    from,
    to,
    conflicts,
    reviewed: mark && describeMark(mark),
  };
}

/** Refuses now if it has to, and starts git only when the result is called. */
export async function openPatch(
  collaborators: DiffCollaborators,
  scope: Scope,
  { actor }: Pick<Call, 'actor'>,
): Promise<(signal: AbortSignal) => AsyncIterable<Buffer>> {
  const { from, to, changes, files } = await scopedChange(collaborators, scope, actor);
  return (signal) => {
    const patch = addAbortSignal(signal, patchStream(collaborators.repository, from, to));
    return files.length === changes.length ? patch : filterPatch(patch, changes, new Set(files));
  };
}
