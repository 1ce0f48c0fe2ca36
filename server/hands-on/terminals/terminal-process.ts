import { constants } from 'node:os';
import { PassThrough, Readable, type Writable } from 'node:stream';
import type { TerminalSize } from '../../../shared/link';
import type { TerminalEnd } from '../../../shared/protocol/terminals';
import type { ProcessExit, RemoteTerminal } from '../../runner/environment';
import type { Occupant } from './program';

const TERMINAL_VARIABLES = { TERM: 'xterm-256color', COLORTERM: 'truecolor' };
const RESUME_BUILDER = { next: 'Go on in a new one.', command: 'lazy builder --resume' };

/** A process on a terminal, or on pipes. When it has exited, so has all that it started. */
export interface TerminalProcess extends Omit<RemoteTerminal, 'stream'> {
  input: Writable;
  stdout: Readable;
  stderr: Readable;
}

export async function startProcess(
  { environment, request }: Occupant,
  size: TerminalSize | undefined,
): Promise<TerminalProcess> {
  if (size !== undefined) {
    const env = { ...TERMINAL_VARIABLES, ...request.env };
    const { stream, ...rest } = await environment.openTerminal({ ...request, env, size });
    return { ...rest, input: stream, stdout: stream, stderr: Readable.from([]) };
  }
  const input = new PassThrough();
  const child = await environment.spawn({ ...request, stdin: input });
  return {
    input,
    stdout: child.stdout,
    stderr: child.stderr,
    resize: () => Promise.resolve(),
    exited: child.exited.then((exit) => child.kill().then(() => exit)),
    kill: () => child.kill(),
  };
}

/** `task` is null for a builder. */
export function endOf(exit: ProcessExit, task: string | null): Omit<TerminalEnd, 'turn'> {
  const { signals } = constants;
  switch (exit.kind) {
    case 'exited':
      return { code: exit.code, problem: null };
    case 'signalled':
      return { code: 128 + ((signals as Record<string, number>)[exit.signal] ?? 0), problem: null };
    case 'out_of_memory':
      return {
        code: 128 + signals.SIGKILL,
        problem: {
          code: 'out_of_memory',
          message: `The container of ${task ?? 'the builder'} ran out of memory.`,
          remedy: { next: 'Raise docker.memory in lazy.toml.' },
        },
      };
    case 'environment_lost':
      return {
        code: 128 + signals.SIGHUP,
        problem: {
          code: 'container_gone',
          message: `The container of ${task ?? 'the builder'} went away: ${exit.detail}.`,
          remedy:
            task === null
              ? RESUME_BUILDER
              : {
                  next: 'A container goes when its task ends, and is replaced when its settings change. See where the task stands.',
                  command: `lazy status ${task}`,
                },
        },
      };
  }
}
