import type { CommitId } from '../../../shared/ids';
import { counted, fileName } from '../../../shared/plain-text';
import type { FileChange } from '../../../shared/file-change';
import type { Repository } from '../../git/repository';
import type { Task } from '../../store/task-table';

const CI_DEFINITION = /^(\.(github|gitea|forgejo)\/workflows\/|\.gitlab-ci\.yml$)/;

/** What a person should know before the branch is pushed. `targetTip` is the forge's. */
export async function submitWarnings(
  repository: Repository,
  task: Task,
  facts: { base: CommitId; targetTip: CommitId; changes: readonly FileChange[] },
): Promise<string[]> {
  const { code, target } = task;
  const git = await repository.git();
  const carried = Number(
    await git.text(['rev-list', '--count', facts.base, `^${facts.targetTip}`, '--']),
  );
  const workflow = facts.changes.find(({ path }) => CI_DEFINITION.test(path));
  const warnings: string[] = [];
  if (carried > 0) {
    warnings.push(
      `${code} is built on ${counted(carried, 'commit')} of ${target} that the forge lacks. They are pushed with it, and show in its request until ${target} is pushed.`,
    );
  }
  if (workflow !== undefined) {
    warnings.push(
      `${code} changes ${fileName(workflow.path)}, which the forge may run with the repository's secrets.`,
    );
  }
  return warnings;
}
