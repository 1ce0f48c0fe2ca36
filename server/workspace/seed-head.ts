import type { CommitId, TaskId } from '../../shared/ids';
import { DURABLE } from '../git/environment';
import type { Repository } from '../git/repository';
import { keptRef } from './kept-refs';

/** Gives a task that is about to be stored a kept head, from which its branch can always be made. */
export async function keepSeedHead(repo: Repository, task: TaskId, head: CommitId): Promise<void> {
  const git = (await repo.git()).with({ config: DURABLE });
  await git.run(['update-ref', keptRef({ task }, 'head'), head, '']);
}
