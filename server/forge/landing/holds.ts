import type { MergeHold } from '../../../shared/forge';
import { Refusal, type Remedy } from '../../../shared/refusal';
import { syncRemedy } from '../../merge/sync/merge-by-hand';
import type { Task } from '../../store/task-table';

/** The forge will not merge a request yet. */
export class Held extends Refusal {
  constructor(
    task: Task,
    url: string,
    readonly hold: MergeHold,
  ) {
    super(
      'merge_held',
      `${task.code} is not merged yet. ${hold.reason}`,
      remedyFor(task, url, hold),
    );
  }
}

function remedyFor(task: Task, url: string, { kind }: MergeHold): Remedy {
  const again = (first: string): Remedy => ({
    next: `${first} at ${url}. Then accept again, or merge it there.`,
    command: `lazy accept ${task.code}`,
  });
  switch (kind) {
    case 'draft':
      return again('Mark it as ready');
    case 'reviews':
      return again('Get it approved');
    case 'checks':
      return again('See that the required checks pass');
    case 'rule':
      return again('See what the forge asks for');
    case 'conflict':
    case 'behind':
      return syncRemedy(task);
    case 'queue':
      return {
        next: `See that it is in the merge queue at ${url}. The task completes when the queue has merged it.`,
        command: `lazy status ${task.code}`,
      };
  }
}
