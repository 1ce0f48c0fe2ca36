import type { CommitId, RepoPath } from '../../shared/ids';
import { counted, oneLine, plainText } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import type { Store } from '../store/store';
import { FILES_NAMED } from '../tasks/uncommitted';
import { showHead } from './git-view';
import type { LiveTurn } from './live-turns';

const PROGRESS_CHARACTERS = 200;

export async function commitWork(
  store: Store,
  { task, workplace, output, signal }: LiveTurn,
  request: { message: string; files?: string[] | undefined },
): Promise<{ commit: CommitId; files: RepoPath[]; skipped: RepoPath[] }> {
  const made = await workplace.environment.whilePaused(async () => {
    const result = await workplace.workspace.commit(request);
    store.tasks.update(task, { head: result.commit, finalNote: null });
    return result;
  });
  const subject = oneLine(request.message.trim().split('\n', 1)[0] ?? '');
  output.note(`Committed ${made.commit.slice(0, 7)} ${subject}`);
  await showHead(workplace, made.commit, signal);
  return made;
}

export async function declareDone(store: Store, turn: LiveTurn, note: string): Promise<void> {
  const files = await uncommittedIn(turn);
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

export function uncommittedIn({ workplace }: LiveTurn): Promise<RepoPath[]> {
  return workplace.environment.whilePaused(() => workplace.workspace.uncommittedFiles());
}
