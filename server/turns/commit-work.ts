import type { CommitId, RepoPath } from '../../shared/ids';
import { oneLine } from '../../shared/plain-text';
import type { Store } from '../store/store';
import { showHead } from './git-view';
import type { LiveTurn } from './live-turns';

export async function commitWork(
  { store }: { store: Store },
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
