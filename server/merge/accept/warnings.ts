import { counted } from '../../../shared/plain-text';
import { ENDED } from '../../../shared/task-status';
import type { ConfigFile } from '../../config/config-file';
import type { Repository } from '../../git/repository';
import { holdsAccept, openReview } from '../../review/agent-reviews/standing';
import { restoredFilesOf } from '../../review/protected/protected-files';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { leftOutWarnings } from '../../tasks/clusters/subtasks';
import { openRivals } from '../../tasks/rivals';
import { linkedBranchWarning } from '../derive/linked-branch';
import { isCurable } from '../sync/sync-rules';

interface Collaborators {
  store: Store;
  repository: Repository;
  configFile: ConfigFile;
}

/** What whoever accepts should know, although it shuts no gate. */
export async function acceptWarnings(
  { store, repository, configFile }: Collaborators,
  task: Task,
): Promise<string[]> {
  const { code, problem } = task;
  const review = store.reviews.ofTask(task.id).at(-1);
  const restored = restoredFilesOf(store, task.id).length;
  const warnings: string[] = [];
  if (problem !== null) {
    const cause = problem.message.split('\n', 1).join();
    // What a sync has only noted did not stop the task.
    warnings.push(isCurable(problem) ? cause : `${code} came to rest on a failure: ${cause}`);
  }
  if (review?.failure) {
    warnings.push(
      `The last review of ${code} failed. ${review.failure} "lazy review ${code}" runs another.`,
    );
  }
  const open = openReview(store, task);
  if (open !== null && !holdsAccept(open, configFile.read().config.review.gate)) {
    const { verdict, findings } = open.submission;
    const which = open.id === review?.id ? 'The last' : 'An earlier';
    warnings.push(
      `${which} review of ${code} says ${verdict}, with ${counted(findings.length, 'finding')} that the agent has not worked on. "lazy review ${code} --list" shows it.`,
    );
  }
  if (restored > 0)
    warnings.push(`The work includes lazy's restore of ${counted(restored, 'protected file')}.`);
  const linked = await linkedBranchWarning({ store, repository }, task);
  if (linked !== null) warnings.push(linked);
  return [...warnings, ...leftOutWarnings(store, task), ...rivalsWarning(store, task)];
}

function rivalsWarning(store: Store, task: Task): string[] {
  const isInTheRunning = task.attempt?.winner === null && !ENDED.includes(task.status);
  const rivals = isInTheRunning ? openRivals(store, task) : [];
  if (rivals.length === 0) return [];
  const names = rivals.map(({ code, status }) =>
    status === 'working' ? `${code} (still working)` : code,
  );
  const others = rivals.length === 1 ? 'the other attempt' : 'the other attempts';
  return [
    `Accepting ${task.code} closes ${others}: ${names.join(', ')}. Reopening one brings its work back.`,
  ];
}
