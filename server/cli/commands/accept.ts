import type { Input, Result } from '../../../shared/protocol/methods';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import { type Problem, Refusal } from '../../../shared/refusal';
import { renderGates } from '../output/gate-text';
import { paragraphs } from '../output/task-text';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

interface AcceptOptions {
  reason?: string;
  commitMessage?: string;
  head?: string;
  approveFile?: string[];
  allowReviewIssues?: boolean;
  allowQueuedComments?: boolean;
  dryRun?: boolean;
}

type Landed = TaskSummary & { commit: string; pending: Problem[] };

export const acceptCommands: Register = (program, action) => {
  program
    .command('accept')
    .description("land a task's work on its target as one commit")
    .argument('<tasks...>', 'landed in order; a refusal stops the rest')
    .option('--reason <text>', 'why; it goes into the commit message')
    .option('--commit-message <text>', "use this in place of the goal and the agent's note")
    .option('--head <commit>', 'refuse unless the task is still at this commit')
    .option('--approve-file <file>', 'approve a protected file; repeat it for each', collect)
    .option('--allow-review-issues', "accept although a review's findings have not been worked on")
    .option('--allow-queued-comments', 'accept although the agent has not seen some comments')
    .option('--dry-run', 'list all that is in the way, and land nothing; exits 1 if anything is')
    .action(action(accept));
};

async function accept(session: Session, names: string[], options: AcceptOptions): Promise<void> {
  const { reason, commitMessage, head, allowQueuedComments, allowReviewIssues } = options;
  const waivers = {
    head,
    approveFiles: options.approveFile,
    allowQueuedComments,
    allowReviewIssues,
  };
  if (names.length > 1 && (head ?? commitMessage ?? options.approveFile) !== undefined) {
    throw new UsageError('--head, --commit-message and --approve-file are about one task.', {
      next: 'Accept the tasks one at a time.',
    });
  }
  if (options.dryRun) return dryRun(session, names, waivers);

  const landed: Landed[] = [];
  const afterLanding = ({ code, message, remedy }: Problem): Refusal => {
    const codes = landed.map((task) => task.code).join(', ');
    return new Refusal(code, `The work of ${codes} has landed. ${message}`, remedy);
  };

  session.onInterrupt('An accept that has begun goes on. To see how it ended: lazy list --all');
  for (const name of names) {
    try {
      const { task, ...result } = await session.call('lazy/merge/accept', {
        task: name,
        reason,
        commitMessage,
        ...waivers,
      });
      landed.push({ ...task, ...result });
      const line = `Accepted ${task.code}: ${result.commit.slice(0, 7)} on ${task.target}.`;
      if (!session.json) process.stdout.write(`${line}\n`);
    } catch (error) {
      throw error instanceof Refusal && landed.length > 0 ? afterLanding(error) : error;
    }
  }
  const [pending] = landed.flatMap((task) => task.pending);
  if (pending !== undefined) throw afterLanding(pending);
  await session.print(names.length === 1 ? landed[0] : landed, () => '');
}

async function dryRun(
  session: Session,
  names: string[],
  waivers: Omit<Input<'lazy/merge/gates'>, 'task'>,
): Promise<void> {
  const results: (Result<'lazy/merge/gates'> & { task: string; ok: boolean })[] = [];
  for (const task of names) {
    const found = await session.call('lazy/merge/gates', { task, ...waivers });
    results.push({ task, ok: found.gates.length === 0, ...found });
  }
  const render = (result: (typeof results)[number]): string =>
    paragraphs(
      renderGates(result),
      result.ok ? `No gate holds ${result.task}. The merge itself has not been tried.` : '',
    );
  await session.print(names.length === 1 ? results[0] : results, () =>
    paragraphs(...results.map(render)),
  );
  if (results.some(({ ok }) => !ok)) process.exitCode = 1;
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
