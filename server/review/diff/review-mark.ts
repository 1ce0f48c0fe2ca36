import type { Call } from '../../../shared/call';
import type { Params, Result } from '../../../shared/protocol/methods';
import type { ReviewMark } from '../../store/review-mark-table';
import { changeRange } from '../../tasks/change-range';
import { findTask } from '../../tasks/find-task';
import type { Courier } from '../../turns/cargo';
import type { DiffCollaborators } from './change-list';
import { ownCommit, requireBranchRange } from './scope';

/** An unblock ends its sender's review. Ask this before any courier that commits. */
export function reviewMarkCourier({ store, repository }: DiffCollaborators): Courier {
  return async ({ task, unblockedBy }) => {
    const seen = unblockedBy.length > 0 ? await changeRange(repository, task) : null;
    if (seen === null) return null;
    return {
      section: null,
      onLaunch: () => {
        const mark = { head: seen.to, base: seen.from };
        for (const actor of unblockedBy) store.reviewMarks.set(task.id, actor, mark);
      },
    };
  };
}

export async function markReviewed(
  collaborators: DiffCollaborators,
  params: Params<'lazy/diff/mark'>,
  call: Call,
): Promise<Result<'lazy/diff/mark'>> {
  const { store, repository } = collaborators;
  const task = findTask(store, params.task);
  const branch = await requireBranchRange(collaborators, task);
  let { to: head, from: base } = branch;
  if (params.head !== undefined && !head.startsWith(params.head)) {
    head = await ownCommit(repository, task, branch, params.head);
    // A sync since that commit has moved the base on.
    base = (await repository.mergeBase(head, base)) ?? base;
  }
  return store.transaction(() => {
    store.requests.claim(call);
    return describeMark(store.reviewMarks.set(task.id, call.actor, { head, base }));
  });
}

export function describeMark({ head, base, at }: ReviewMark): Result<'lazy/diff/mark'> {
  return { head, base, at: new Date(at).toISOString() };
}
