import { oneLine } from '../../../shared/plain-text';
import type { SubmitPlan } from '../../../shared/protocol/submit';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { askLine, cancelled, confirm } from '../questions';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

const HELP = `
Into a branch that the forge protects, it asks for a yes. Into any other, where "lazy accept" could
merge directly, it asks for the branch's name or the task's code. --yes skips both. Once the request
is open, lazy pushes whenever the task rests with new commits.`;

interface Options {
  title?: string;
  draft?: boolean;
}

export const submitCommand: Register = (program, action) => {
  program
    .command('submit')
    .description("push a task's branch and open its pull request")
    .argument('<task>')
    .option('--title <text>', "the request's title, instead of the task's goal")
    .option('--draft', 'open it as a draft')
    .addHelpText('after', HELP)
    .action(action(submit));
};

async function submit(session: Session, name: string, options: Options): Promise<void> {
  const wish = { task: name, title: options.title, draft: options.draft };
  const asked = session.isInteractive && !session.yes ? await ask(session, name) : null;
  session.onInterrupt(`A submit that has begun goes on. To see how it ended: lazy status ${name}`);
  const { task, ...result } = await session
    .call('lazy/forge/submit', { ...wish, ...asked?.answer, yes: session.yes })
    .catch((error: unknown) => {
      const isUnasked = error instanceof Refusal && error.code === 'confirmation_required';
      throw isUnasked && !session.isInteractive ? needsYes(error, name, options) : error;
    });

  const { pullRequest, outcome, warnings } = result;
  for (const message of warnings) {
    if (!asked?.warnings.includes(message)) session.notice(message);
  }
  const url = oneLine(pullRequest.url);
  await session.print({ ...task, ...result, url }, () =>
    outcome === 'opened'
      ? `Submitted ${task.code} into ${oneLine(pullRequest.base)}: ${url}`
      : `${task.code} is submitted already: ${url}`,
  );
}

interface Asked {
  answer: { confirmed?: boolean; typed?: string };
  warnings: string[];
}

/** Null when there is nothing to ask. A submit that cannot run says why itself, and keeps the title. */
async function ask(session: Session, name: string): Promise<Asked | null> {
  const { task, plan } = await session.call('lazy/forge/submitPreview', { task: name });
  if (plan === null || plan.tier === 'none') return null;
  const { warnings, target } = plan;
  for (const message of warnings) session.notice(message);
  const what = `a pull request for ${task.code} into ${target} on ${plan.repository}`;
  if (plan.tier === 'typed') {
    const question = `${whyTyped(plan)} To open ${what}, type ${target} or ${task.code}`;
    return { answer: { typed: await askLine(question) }, warnings };
  }
  if (await confirm(`Open ${what}?`)) return { answer: { confirmed: true }, warnings };
  throw cancelled();
}

function whyTyped({ target, isProtected }: SubmitPlan): string {
  return isProtected === null
    ? `The forge does not say whether it protects ${target}.`
    : `The forge does not protect ${target}, so "lazy accept" could merge this directly.`;
}

function needsYes({ message }: Refusal, name: string, { title, draft }: Options): UsageError {
  const flags = [...(title === undefined ? [] : ['--title', title]), ...(draft ? ['--draft'] : [])];
  return new UsageError(message, {
    next: 'There is no terminal to ask in, so pass --yes.',
    command: ['lazy', 'submit', name, ...flags, '--yes'].map(shellQuote).join(' '),
  });
}
