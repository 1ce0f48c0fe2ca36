import type { Readable } from 'node:stream';
import { counted } from '../../shared/plain-text';
import type { Params, Result } from '../../shared/protocol/methods';
import { Refusal } from '../../shared/refusal';
import { changedFiles, patchStream } from '../git/diff';
import type { Repository } from '../git/repository';
import type { Store } from '../store/store';
import { changeRange, type ChangeRange } from '../tasks/change-range';
import { withCurrentHead, type WorkspaceOf } from '../tasks/current-head';
import { findTask } from '../tasks/find-task';

const FILES_PER_PAGE = 10_000;

interface Collaborators {
  store: Store;
  repository: Repository;
  workspaceOf: WorkspaceOf;
}

export async function listChangedFiles(
  collaborators: Collaborators,
  params: Params<'lazy/diff/files'>,
): Promise<Result<'lazy/diff/files'>> {
  const range = await rangeOf(collaborators, params);
  const files = await changedFiles(collaborators.repository, range.from, range.to);
  const start = Number(params.cursor ?? 0);
  const end = start + FILES_PER_PAGE;
  return {
    items: files.slice(start, end),
    next: end < files.length ? String(end) : null,
    ...range,
  };
}

/** Refuses now if it has to, and starts git only when the result is called. */
export async function openPatch(
  collaborators: Collaborators,
  params: Params<'lazy/diff/patch'>,
): Promise<() => Readable> {
  const { from, to } = await rangeOf(collaborators, params);
  return () => patchStream(collaborators.repository, from, to);
}

async function rangeOf(
  collaborators: Collaborators,
  scope: Params<'lazy/diff/patch'>,
): Promise<ChangeRange> {
  const { store, repository } = collaborators;
  const task = await withCurrentHead(collaborators, findTask(store, scope.task));
  const range = await changeRange(repository, task);
  if (range === null) {
    throw new Refusal('not_started', `${task.code} has no changes, since it has not run.`, {
      next: 'Start it first.',
      command: `lazy start ${task.code}`,
    });
  }
  if (scope.turn === undefined) return range;

  const turn = store.turns.find(task.id, scope.turn);
  if (turn === null) {
    const message = `${task.code} has no turn ${scope.turn}; it has had ${counted(task.turnCount, 'turn')}.`;
    throw new Refusal('turn_not_found', message, {
      next: 'Choose one of its turns.',
      command: `lazy show ${task.code}`,
    });
  }
  return { from: turn.commitBefore, to: turn.commitAfter ?? range.to };
}
