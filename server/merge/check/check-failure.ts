import type { CheckRun } from '../../../shared/protocol/merge';
import type { Problem } from '../../../shared/refusal';
import type { CheckFailure } from '../../store/check-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';

const LINES_QUOTED = 15;
const CHARACTERS_QUOTED = 2000;

/** The task's last check that came to an end. */
export function lastCheckOf(store: Store, task: Task): CheckRun | null {
  const check = store.checks.lastEnded(task.id);
  if (check === null) return null;
  const { command, head, squash: commit, output, failure } = check;
  return {
    ...{ command, head, commit, output },
    isCurrent: store.syncs.followsCleanly(task, head),
    failure: failure === null ? null : checkFailed(task, failure, output),
    ending: failure === null ? null : `automation.${failure.stage} ${failure.ending}.`,
    startedAt: new Date(check.startedAt).toISOString(),
    endedAt: new Date(check.endedAt).toISOString(),
  };
}

export function checkFailed(
  { code, target }: Pick<Task, 'code' | 'target'>,
  { stage, cause, ending }: CheckFailure,
  output: string,
): Problem {
  const lines = output.slice(-CHARACTERS_QUOTED).split('\n').slice(-LINES_QUOTED).join('\n');
  const quote = lines === '' ? '' : ` Its output ended:\n${lines}`;
  const send = {
    failed: 'Sync the task and send the output to its agent',
    timed_out: `Raise automation.${stage}_timeout in lazy.toml, or sync the task and send the output to its agent`,
    out_of_memory:
      'Raise docker.memory in lazy.toml, or sync the task and send the output to its agent',
  }[cause];
  const showOutput = {
    title: 'Show the output',
    method: 'lazy/checks/last',
    params: { task: code },
  };
  return {
    code: cause === 'timed_out' ? 'check_timed_out' : 'check_failed',
    message: `automation.${stage} ${ending} on ${target} with ${code} merged in.${quote}`,
    remedy: {
      next: `"lazy check ${code}" shows the output. ${send}:`,
      command: `lazy check ${code} --send`,
      action: { title: 'Send it to the agent', method: 'lazy/checks/send', params: { task: code } },
      ...(cause === 'failed' && { alternatives: [showOutput] }),
    },
  };
}
