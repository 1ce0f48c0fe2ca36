import { byMember, memberOrBuilder } from '../../../shared/member-name';
import { oneLine, plainText } from '../../../shared/plain-text';
import type { CheckRun, QueueEntry } from '../../../shared/protocol/merge';
import { ago } from '../../../shared/time-text';
import { renderRemedy } from '../output/failure';
import { paint } from '../output/style';
import { renderTable } from '../output/table';
import { paragraphs } from '../output/task-text';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

export const queueCommands: Register = (program, action) => {
  program
    .command('queue')
    .description('list the accepts that are waiting, being checked or landing')
    .argument('[target]', 'only those for this branch or parent task')
    .option('--remove <task>', 'take a task that is waiting or being checked out of the queue')
    .action(action(queue));
  program
    .command('check')
    .description("show the output of a task's last accept check")
    .argument('<task>')
    .option('--send', "sync the task, and send a failure's output to its agent")
    .action(action(check));
};

async function queue(
  session: Session,
  target: string | undefined,
  { remove }: { remove?: string },
): Promise<void> {
  if (remove === undefined) {
    const { entries } = await session.call('lazy/queue/list', { target });
    const scope = target === undefined ? '' : ` for ${oneLine(target)}`;
    return session.print(entries, () =>
      entries.length === 0 ? `No accept is queued${scope}.` : renderQueue(entries),
    );
  }
  if (target !== undefined) {
    throw new UsageError('--remove takes one task, and no target.', {
      next: 'Remove the tasks one at a time.',
    });
  }
  const task = await session.call('lazy/queue/remove', { task: remove });
  await session.print(
    task,
    () => `Took ${task.code} out of the queue. It is ${task.status} again.`,
  );
}

function renderQueue(entries: QueueEntry[]): Promise<string> {
  const rows = entries.map(({ target, place, task, stage, queuedAt, acceptedBy, goal }) => [
    target,
    String(place),
    task,
    stage,
    ago(queuedAt) + byMember(memberOrBuilder(acceptedBy)),
    goal,
  ]);
  return renderTable(['TARGET', '#', 'TASK', 'STAGE', 'QUEUED', 'GOAL'], rows, ['QUEUED']);
}

async function check(session: Session, name: string, { send }: { send?: boolean }): Promise<void> {
  if (send) {
    session.onInterrupt(`A sync or a turn that has begun goes on. See: lazy show ${name}`);
    const task = await session.call('lazy/checks/send', { task: name });
    return session.print(
      task,
      () => `${task.code} is working on the failure. To wait for it: lazy wait ${task.code}`,
    );
  }
  const found = await session.call('lazy/checks/last', { task: name });
  await session.print(found, () =>
    found.check === null
      ? `${found.task} has not been checked. If automation.accept_check is set, an accept runs it.`
      : renderCheck(found.task, found.check),
  );
}

function renderCheck(task: string, run: CheckRun): string {
  const { failure, isCurrent } = run;
  const verdict = failure === null ? paint('green', 'passed') : paint('red', 'failed');
  const since = isCurrent ? '' : '\nThe task has changed since.';
  return paragraphs(
    `The check of ${task} ${verdict} ${ago(run.endedAt)}, on ${run.commit.slice(0, 7)}: ${oneLine(run.command)}${since}`,
    plainText(run.output),
    run.ending === null ? '' : plainText(run.ending),
    failure?.remedy.command === undefined
      ? ''
      : renderRemedy(
          { next: 'To send this to the agent:', command: failure.remedy.command },
          paint,
        ),
  );
}
