import { Writable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import type { TerminalEnd } from '../../../shared/protocol/terminals';
import { Refusal } from '../../../shared/refusal';
import { runOnHost } from '../run-on-host';
import { isOnTerminal, runOnPipes, runOnTerminal } from '../run-terminal';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

/** How much of each output `--json` keeps for its one value. */
const JSON_OUTPUT_CHARACTERS = 1_000_000;

const HELP = `
  lazy shell health -- npm test
  lazy shell health -- sh -c 'npm ci && npm test'

Whatever was started there ends with the shell or the command. git cannot commit in a container:
record your edits with "lazy commit". A member of a team gets a container of their own, which holds
the task until shortly after their last terminal closes, or until "lazy stop".`;

export const shellCommand: Register = (program, action) => {
  program
    .command('shell')
    .description("open a shell, or run a command, where a task's agent works")
    .usage('[options] <task> [-- command...]')
    .argument('<task>')
    .argument('[command...]', 'runs in place of the shell; its exit code is passed on')
    .option('--host', "in the task's worktree on this machine, with no sandbox")
    .addHelpText('after', HELP)
    .action(
      action(async (session, task: string, words: string[], { host }: { host?: boolean }) => {
        const command = words.length > 0 ? words : undefined;
        process.exitCode = host
          ? await onHost(session, task, command)
          : await inContainer(session, task, command).catch((error: unknown) => {
              throw asTyped(error, task, command);
            });
      }),
    );
};

async function inContainer(session: Session, task: string, command?: string[]): Promise<number> {
  const request = { task, command };
  if (!session.json) {
    // With stderr redirected, a terminal would mix the command's errors into its output.
    const wantsTerminal = isOnTerminal() && (command === undefined || process.stderr.isTTY);
    return codeOf(
      await (wantsTerminal
        ? runOnTerminal(session, request)
        : runOnPipes(session, request, process)),
    );
  }
  const kept = { stdout: '', stderr: '' };
  const keep = (output: keyof typeof kept): Writable => {
    const decoder = new StringDecoder('utf8');
    return new Writable({
      write(bytes: Buffer, _encoding, done): void {
        kept[output] = (kept[output] + decoder.write(bytes)).slice(-JSON_OUTPUT_CHARACTERS);
        done();
      },
    });
  };
  const code = codeOf(
    await runOnPipes(session, request, { stdout: keep('stdout'), stderr: keep('stderr') }),
  );
  await session.print({ code, ...kept }, () => '');
  return code;
}

/** The runner's own remedy is for a command that lazy.toml names. */
function asTyped(error: unknown, task: string, [program]: string[] = []): unknown {
  const isMissing = error instanceof Refusal && error.code === 'program_not_found';
  if (!isMissing || program === undefined || !error.message.includes(program)) return error;
  return new Refusal(
    error.code,
    `The container of ${task} has no program "${program}" that it can run.`,
    /\s/.test(program)
      ? {
          next: 'Give each word apart, or hand the line to a shell.',
          command: `lazy shell ${task} -- sh -c 'LINE'`,
        }
      : { next: 'Check its name and that it is executable, or add it to Dockerfile.lazy.' },
  );
}

function codeOf({ code, problem }: TerminalEnd): number {
  if (problem !== null) throw Refusal.from(problem);
  return code;
}

async function onHost(session: Session, name: string, command?: string[]): Promise<number> {
  session.requireLocal("the task's worktree is not on this machine", {
    next: 'Leave out --host, and work in a container on the server.',
    command: `lazy shell ${name}`,
  });
  if (session.json) {
    throw new UsageError('--host hands its output to the program, so it cannot print JSON.', {
      next: 'Leave out --json.',
    });
  }
  const { task, worktree } = await session.call('lazy/tasks/worktree', { task: name });
  // An open connection would be of no use, and would not survive a restart of the daemon.
  session.close();
  if (command === undefined) {
    const message = `This shell is on your machine, in ${worktree}. Whatever you run there, the agent may have written.`;
    session.notice(message);
  }
  const env = { ...process.env, LAZY_TASK: task, PWD: worktree };
  return runOnHost(command ?? [process.env.SHELL || 'sh'], { cwd: worktree, env });
}
