import { plainText } from '../../../shared/plain-text';
import type { Input, Result } from '../../../shared/protocol/methods';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import { type Problem, Refusal } from '../../../shared/refusal';
import { askBeforeAccept } from '../accept-questions';
import { deliver, fromRevision, type Words } from '../long-text';
import { reportFailure } from '../output/failure';
import { besidesPassphrase, renderGates } from '../output/gate-text';
import { indent, paint } from '../output/style';
import { paragraphs } from '../output/task-text';
import { withPassphrase } from '../passphrase';
import { repeated } from '../repeated-option';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

interface AcceptOptions {
  reason?: string;
  commitMessage?: string;
  edit?: boolean;
  head?: string;
  approveFile?: string[];
  allowReviewIssues?: boolean;
  allowQueuedComments?: boolean;
  allowCiIssues?: boolean;
  dryRun?: boolean;
}

type Params = Input<'lazy/merge/accept'>;
type Landing = Result<'lazy/merge/accept'>;

const HELP = `
For one task, on a terminal, it asks you to approve undecided protected files, and for
a reason. --yes asks for neither, and approves nothing.`;

export const acceptCommands: Register = (program, action) => {
  program
    .command('accept')
    .description("land a task's work on its target as one commit")
    .argument('<tasks...>', 'queued and landed in order; a refusal takes out only that task')
    .option('--reason <text>', 'why; it goes into the commit message')
    .option('--commit-message <text>', 'use this in place of git.commit_template')
    .option('--edit', 'edit the commit message in $EDITOR first')
    .option('--head <commit>', 'refuse unless the task is still at this commit')
    .option('--approve-file <file>', 'approve a protected file; repeat it for each', repeated)
    .option('--allow-review-issues', "accept although a review's findings have not been worked on")
    .option('--allow-queued-comments', 'accept although the agent has not seen some comments')
    .option('--allow-ci-issues', "accept although the request's checks have failed or not finished")
    .option('--dry-run', 'show what is in the way and the commit message; exits 1 if anything is')
    .addHelpText('after', HELP)
    .action(action(accept));
};

async function accept(session: Session, names: string[], options: AcceptOptions): Promise<void> {
  const { reason, commitMessage, head, edit } = options;
  const { allowQueuedComments, allowReviewIssues, allowCiIssues } = options;
  const approveFiles = options.approveFile;
  if (names.length > 1 && (head ?? commitMessage ?? approveFiles ?? edit) !== undefined) {
    const message = '--head, --commit-message, --edit and --approve-file are about one task.';
    throw new UsageError(message, { next: 'Accept the tasks one at a time.' });
  }
  if (commitMessage?.trim() === '') {
    throw new UsageError('--commit-message is blank.', {
      next: 'Give the message, or leave the flag out to use git.commit_template.',
    });
  }
  if (edit && options.dryRun) {
    throw new UsageError('--dry-run lands nothing, so what --edit wrote would be lost.', {
      next: 'Leave one of them out.',
    });
  }
  const shared = { reason, allowQueuedComments, allowReviewIssues, allowCiIssues };
  const each = names.map((task) => ({ task, commitMessage, head, approveFiles, ...shared }));
  const [first] = each;
  if (options.dryRun) return dryRun(session, each);
  if (each.length > 1 || first === undefined) return acceptSeveral(session, names, shared);

  const answered = await askBeforeAccept(session, first, options);
  const [params, words] = edit ? await editMessage(session, answered[0]) : answered;
  warnOnInterrupt(session, words);
  const landing = await deliver(words, () =>
    withPassphrase(session, (passphrase) =>
      session.call('lazy/merge/accept', { ...params, passphrase }),
    ),
  );
  if (!session.json) process.stdout.write(`${landedLine(landing)}\n`);
  const [pending] = stillPending(landing);
  if (pending !== undefined) throw Refusal.from(pending);
  await session.print(asJson(landing), () => '');
}

async function acceptSeveral(
  session: Session,
  tasks: string[],
  shared: Omit<Input<'lazy/merge/batch'>, 'tasks'>,
): Promise<void> {
  warnOnInterrupt(session, null);
  const { outcomes } = await withPassphrase(session, (passphrase) =>
    session.call('lazy/merge/batch', { tasks, ...shared, passphrase }),
  );
  const landings = outcomes.flatMap(({ landed }) => landed ?? []);
  const problems = outcomes.flatMap(({ task, landed, refusal }) => [
    ...(refusal ? [notLanded(task, refusal)] : []),
    ...(landed ? stillPending(landed) : []),
  ]);
  const [first] = problems;
  // Whoever reads only the error must not take it that nothing happened.
  const codes = landings.map(({ task }) => task.code).join(', ');
  const isMixed = landings.length > 0 && outcomes.some(({ refusal }) => refusal !== null);
  const error =
    first && isMixed
      ? { ...first, message: `The work of ${codes} has landed. ${first.message}` }
      : first;
  const value =
    error === undefined
      ? landings.map(asJson)
      : { error, outcomes: outcomes.map((o) => ({ ...o, landed: o.landed && asJson(o.landed) })) };
  await session.print(value, () => landings.map(landedLine).join('\n'));
  if (!session.json) for (const problem of problems) reportFailure(Refusal.from(problem), 'text');
  if (error !== undefined) process.exitCode = 1;
}

/** Nobody should write a message only to hear that a gate is shut. */
async function editMessage(session: Session, params: Params): Promise<[Params, Words]> {
  const preview = await session.call('lazy/merge/message', params);
  // What lands has to be what the message was written for.
  const pinned = { ...params, head: params.head ?? preview.head ?? undefined };
  const [gate] = besidesPassphrase((await session.call('lazy/merge/gates', pinned)).gates);
  if (gate !== undefined) throw Refusal.from(gate);
  const words = fromRevision(session, preview.message);
  return [{ ...pinned, commitMessage: words.text, appendReason: false }, words];
}

async function dryRun(session: Session, each: Params[]): Promise<void> {
  const results: (Result<'lazy/merge/gates'> & { task: string; ok: boolean; message: string })[] =
    [];
  for (const params of each) {
    const found = await session.call('lazy/merge/gates', params);
    const { message } = await session.call('lazy/merge/message', params);
    results.push({ task: params.task, ok: found.gates.length === 0, ...found, message });
  }
  const render = (result: (typeof results)[number]): string =>
    paragraphs(
      renderGates(result),
      result.gates.some(({ code }) => code === 'wrong_status') ? '' : renderMessage(result),
      result.ok ? `No gate holds ${result.task}. The merge itself has not been tried.` : '',
    );
  await session.print(each.length === 1 ? results[0] : results, () =>
    paragraphs(...results.map(render)),
  );
  if (results.some(({ ok }) => !ok)) process.exitCode = 1;
}

function renderMessage({ task, message }: { task: string; message: string }): string {
  return `${paint('bold', `Commit message of ${task}`)}\n${indent(plainText(message).trimEnd())}`;
}

function warnOnInterrupt(session: Session, words: Words | null): void {
  const kept = words?.savedAt ? ` Your text is in ${words.savedAt}.` : '';
  session.onInterrupt(`An accept that has begun goes on; "lazy queue" shows it.${kept}`);
}

function notLanded(task: string, refusal: Problem): Problem {
  // This one names the task's status, which may be that it landed earlier.
  if (refusal.code === 'wrong_status') return refusal;
  return { ...refusal, message: `${task} has not landed. ${refusal.message}` };
}

function stillPending({ task, pending }: Landing): Problem[] {
  return pending.map((problem) => ({
    ...problem,
    message: `The work of ${task.code} has landed. ${problem.message}`,
  }));
}

function landedLine({ task, commit }: Landing): string {
  return `Accepted ${task.code}: ${commit.slice(0, 7)} on ${task.target}.`;
}

function asJson({ task, ...rest }: Landing): TaskSummary & Omit<Landing, 'task'> {
  return { ...task, ...rest };
}
