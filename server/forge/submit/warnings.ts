import type { CommitId } from '../../../shared/ids';
import { counted } from '../../../shared/plain-text';
import type { Repository } from '../../git/repository';
import type { Task } from '../../store/task-table';

/** What a person should know before the branch is pushed. `targetTip` is the forge's. */
export async function submitWarnings(
  repository: Repository,
  task: Task,
  facts: { base: CommitId; targetTip: CommitId },
): Promise<string[]> {
  const { code, target } = task;
  const git = await repository.git();
  const carried = Number(
    await git.text(['rev-list', '--count', facts.base, `^${facts.targetTip}`, '--']),
  );
  if (carried === 0) return [];
  return [
    `${code} is built on ${counted(carried, 'commit')} of ${target} that the forge lacks. They are pushed with it, and show in its request until ${target} is pushed.`,
  ];
}
