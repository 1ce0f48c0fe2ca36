import { counted, oneLine, plainText } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import type { Store } from '../store/store';
import { requireSubtasksSettled } from '../tasks/clusters/subtasks';
import { FILES_NAMED, uncommittedFiles } from '../tasks/uncommitted';
import type { LiveTurn } from './live-turns';

const PROGRESS_CHARACTERS = 200;

export async function declareDone(
  collaborators: Parameters<typeof uncommittedFiles>[0] & { store: Store },
  turn: LiveTurn,
  note: string,
): Promise<void> {
  const { store } = collaborators;
  if (store.syncs.unfinishedMerge(turn.task) !== null) {
    throw new Refusal('merge_unfinished', 'The merge in the worktree has not been committed.', {
      next: 'Resolve its conflicts, and commit it with lazy_commit.',
    });
  }
  requireSubtasksSettled(store, store.tasks.get(turn.task));
  const files = await uncommittedFiles(collaborators, store.tasks.get(turn.task));
  if (files.length > 0) {
    throw new Refusal(
      'dirty_worktree',
      `The worktree has ${counted(files.length, 'uncommitted file')}.`,
      {
        next: 'Commit them with lazy_commit or delete them, then call lazy_final again.',
        files: files.slice(0, FILES_NAMED),
      },
    );
  }
  store.tasks.update(turn.task, { finalNote: plainText(note).trim() });
}

export function reportProgress(store: Store, turn: LiveTurn, message: string): void {
  store.tasks.update(turn.task, { progress: oneLine(message).slice(0, PROGRESS_CHARACTERS) });
}
