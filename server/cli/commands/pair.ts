import { delimiter, isAbsolute } from 'node:path';
import { Option } from 'commander';
import { fileName } from '../../../shared/plain-text';
import { problemOf, Refusal } from '../../../shared/refusal';
import { FOLDER_VARIABLE } from '../../../shared/terminal';
import { type Effort, EFFORTS } from '../../../shared/turn';
import { indent } from '../output/style';
import { nextSteps, paragraphs } from '../output/task-text';
import { runOnHost } from '../run-on-host';
import { requireConversation, runOnTerminal } from '../run-terminal';
import { type Register, Session } from '../session';
import { UsageError } from '../usage-error';

const FROM_A_SCRIPT = 'From a script, send one message at a time.';

export const pairCommands: Register = (program, action) => {
  program
    .command('pair')
    .description("take over the session of a task's agent, and work with it")
    .argument('[task]', 'with --host it can be left out, to pair in this checkout')
    .option('--host', 'run your own copy of the agent on this machine, with no sandbox')
    .action(action(pair));
  program
    .command('chat')
    .description('talk with the agent of a paused or finished task; it can only read')
    .argument('<task>')
    .addOption(
      new Option('--effort <level>', 'for this chat alone (default: medium)').choices(EFFORTS),
    )
    .action(action(chat));
};

async function pair(
  session: Session,
  task: string | undefined,
  { host }: { host?: boolean },
): Promise<void> {
  if (task === undefined && host !== true) {
    throw new UsageError('Name the task to pair on.', {
      next: 'Or pair in this checkout, without a task.',
      command: 'lazy pair --host',
    });
  }
  if (host === true) {
    session.requireLocal("the project's files are not on this machine", {
      next: 'Leave out --host, and pair in a container on the server.',
      command: `lazy pair ${task ?? 'TASK'}`,
    });
  }
  requireConversation(session, 'pair', {
    next: FROM_A_SCRIPT,
    command: `lazy unblock ${task ?? 'TASK'} -m TEXT`,
  });
  if (task === undefined) return withoutTask(session);
  if (host === true) return onHost(session, task);
  const { code, problem, turn } = await runOnTerminal(session, { task, kind: 'pair' });
  if (problem !== null) throw Refusal.from(problem);
  await sumUp(session, task, turn);
  process.exitCode = code;
}

async function chat(
  session: Session,
  task: string,
  { effort }: { effort?: Effort },
): Promise<void> {
  requireConversation(session, 'chat', {
    next: FROM_A_SCRIPT,
    command: `lazy ask ${task} -m TEXT`,
  });
  const { code, problem, turn } = await runOnTerminal(session, { task, kind: 'chat', effort });
  if (problem !== null) throw Refusal.from(problem);
  await session.print(null, () =>
    turn === null ? 'Nothing was said, so nothing was recorded.' : `The chat is turn ${turn}.`,
  );
  process.exitCode = code;
}

async function onHost(session: Session, name: string): Promise<void> {
  const { conversation, command, folder } = await session.call('lazy/pairing/begin', {
    task: name,
    ...whereabouts(session),
  });
  const message = `This runs on your machine, in ${folder}. Whatever it runs there, the task's agent may have written.`;
  session.notice(message);

  // Once the daemon has let go of the task, nothing keeps a turn from starting underneath.
  const stop = new AbortController();
  void (await session.connect())
    .call('lazy/pairing/stopped', { conversation })
    .catch(problemOf)
    .then((problem) => stop.abort(Refusal.from(problem)));
  const env = { ...process.env, PWD: folder, PATH: absolutePath() };
  const code = await runOnHost(command, { cwd: folder, env, signal: stop.signal });
  // Closing the connection records the pairing too.
  stop.signal.throwIfAborted();
  const { turn } = await session.call('lazy/pairing/end', { conversation });
  await sumUp(session, name, turn);
  process.exitCode = code;
}

/** In the worktree, an entry such as `node_modules/.bin` would find a `claude` that the agent wrote. */
function absolutePath(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((each) => isAbsolute(each));
  // An empty PATH means the current folder.
  return folders.length === 0 ? undefined : folders.join(delimiter);
}

async function withoutTask(session: Session): Promise<void> {
  const begun = await session.call('lazy/pairing/begin', whereabouts(session));
  const { conversation, command, folder } = begun;
  process.exitCode = await runOnHost(command, { cwd: folder, env: process.env });
  // The daemon may have been restarted meanwhile, which is no reason to end the conversation.
  const later = new Session(session.bundles, { C: session.folder, yes: session.yes });
  try {
    const { isKept } = await later.call('lazy/pairing/end', { conversation });
    await later.print(null, () =>
      isKept
        ? `The conversation is kept. Read it with: lazy conversations ${conversation}`
        : 'Nothing was said, so nothing was recorded.',
    );
  } finally {
    later.close();
  }
}

function whereabouts({ folder }: Session): { folder: string; variables: Record<string, string> } {
  const variables = Object.entries(process.env).flatMap(([name, value]) =>
    FOLDER_VARIABLE.test(name) && value !== undefined ? [[name, value] as const] : [],
  );
  return { folder, variables: Object.fromEntries(variables) };
}

async function sumUp(session: Session, name: string, turn: number | null): Promise<void> {
  const task = await session.call('lazy/tasks/get', { task: name });
  const { gates } = await session.call('lazy/merge/gates', { task: name });
  const left = gates.find(({ code }) => code === 'dirty_worktree')?.remedy.files ?? [];
  await session.print(null, () =>
    paragraphs(
      turn === null
        ? 'Nothing was said or committed, so nothing was recorded.'
        : `The pairing is turn ${turn} of ${task.code}.`,
      left.length === 0 ? '' : `Left uncommitted:\n${indent(left.map(fileName).join('\n'))}`,
      nextSteps(task, gates),
    ),
  );
}
