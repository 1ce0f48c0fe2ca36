import type { Result } from '../../../shared/protocol/methods';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import { Refusal } from '../../../shared/refusal';
import { withNextSteps } from '../output/task-text';
import { withPassphrase } from '../passphrase';
import { confirm } from '../questions';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

const REPARENT_HELP = `
The task takes only its own work along, and its subtasks follow it. Its earlier commits are kept
under refs/lazy/. A conflict is refused, and changes nothing, unless you give --resolve.`;

const REVERT_HELP = `
The revert is a task of its own, revert-CODE, which is accepted at once: it waits in the merge
queue, and has to pass the accept check and the target's protection.`;

interface RevertOptions {
  reason?: string;
  reopen?: boolean;
  resolve?: boolean;
}

export const treeCommands: Register = (program, action) => {
  program
    .command('reopen')
    .description('bring back an accepted or abandoned task, with its work')
    .argument('<task>')
    .option('--reason <text>', 'why; it is kept with the task')
    .action(
      action(async (session, name: string, { reason }: { reason?: string }) => {
        const task = await session.call('lazy/tasks/reopen', { task: name, reason });
        await session.print(task, () => reopened(task));
      }),
    );

  program
    .command('reparent')
    .description('move a task under another task, or onto a branch')
    .argument('<task>')
    .argument('[task-or-branch]', 'where it is to land')
    .option('--parent <task-or-branch>', 'the same, as a flag')
    .option('--resolve', 'move it despite conflicts, and have its agent resolve them')
    .addHelpText('after', REPARENT_HELP)
    .action(action(reparent));

  program
    .command('revert')
    .description('take an accepted task back with a new commit')
    .argument('<task>')
    .option('--reason <text>', 'why; it goes into the commit message')
    .option('--reopen', 'then reopen the task, with its work')
    .option('--resolve', 'if it cannot land as it is, keep it as a task for an agent to finish')
    .addHelpText('after', REVERT_HELP)
    .action(action(revert));
};

async function reparent(
  session: Session,
  name: string,
  place: string | undefined,
  options: { parent?: string; resolve?: boolean },
): Promise<void> {
  const parent = place ?? options.parent;
  if (parent === undefined || parent !== (options.parent ?? parent)) {
    throw new UsageError('reparent needs one task or branch to move the task to.', {
      next: 'Give it after the task, or with --parent.',
    });
  }
  session.onInterrupt('A move that has begun goes on. To see how it ended: lazy list');
  const params = { task: name, parent, resolve: options.resolve };
  const result = await session.call('lazy/tasks/reparent', params);
  const { task, ...rest } = result;
  await session.print({ ...task, ...rest }, () => moved(result));
}

function moved({ task, outcome, formerHead }: Result<'lazy/tasks/reparent'>): string {
  const place = task.parent === null ? `onto ${task.target}` : `under ${task.parent}`;
  if (outcome === 'unchanged') return `${task.code} lands on ${task.target} already.`;
  const kept = formerHead === null ? '' : ` Its earlier head, ${formerHead.slice(0, 7)}, is kept.`;
  const resolving = outcome === 'resolving' ? ' Its conflicts go to its agent.' : '';
  return withNextSteps(`Moved ${task.code} ${place}.${kept}${resolving}`, task);
}

async function revert(session: Session, name: string, options: RevertOptions): Promise<void> {
  session.onInterrupt('A revert that has begun goes on. To see how it ended: lazy list --all');
  const { reason, reopen, resolve } = options;
  const { task, ...result } = await withPassphrase(session, (passphrase) =>
    session.call('lazy/tasks/revert', { task: name, reason, reopen, resolve, passphrase }),
  );
  const { revert: reverter, commit, offer } = result;
  const [pending] = result.pending;
  if (commit === null) {
    const line = `The conflicts go to the agent of ${reverter.code}. Accepting that task reverts ${task.code}.`;
    return session.print({ ...task, ...result }, () => withNextSteps(line, reverter));
  }

  const line = `Reverted ${task.code}: ${commit.slice(0, 7)} on ${reverter.target}.`;
  if (pending !== undefined) {
    throw new Refusal(pending.code, `${line} ${pending.message}`, pending.remedy);
  }
  const mayAsk = session.isInteractive && !session.json && !session.yes;
  await session.print({ ...task, ...result }, () => {
    if (offer === null) return `${line}\n${reopened(task)}`;
    return mayAsk ? line : `${line}\n${offer.next}\n  ${offer.command ?? ''}`;
  });
  if (offer !== null && mayAsk && (await wantsReopen(task))) {
    const again = await session.call('lazy/tasks/reopen', { task: task.code, reason });
    await session.print(again, () => reopened(again));
  }
}

/** The revert has landed by now, so cancelling the question is just a no. */
async function wantsReopen({ code }: TaskSummary): Promise<boolean> {
  return confirm(`Reopen ${code}, with its work?`).catch((error: unknown) => {
    if (error instanceof Refusal) return false;
    throw error;
  });
}

function reopened(task: TaskSummary): string {
  return withNextSteps(`Reopened ${task.code}, to land on ${task.target}.`, task);
}
