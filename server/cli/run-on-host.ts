import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { messageOf, Refusal } from '../../shared/refusal';
import { errorCode } from '../home/error-code';

/** Hands this terminal to a program on this machine, and gives its exit code as a shell would. */
export async function runOnHost(
  [program = '', ...args]: readonly string[],
  { signal: stop, ...options }: { cwd: string; env: NodeJS.ProcessEnv; signal?: AbortSignal },
): Promise<number> {
  const child = spawn(program, args, { ...options, stdio: 'inherit' });
  // The terminal sends these to the program as well, and it decides what they mean.
  const ignore = (): void => undefined;
  const passOn = (signal: NodeJS.Signals): void => void child.kill(signal);
  process.on('SIGINT', ignore).on('SIGQUIT', ignore).on('SIGTERM', passOn).on('SIGHUP', passOn);
  stop?.addEventListener('abort', () => passOn('SIGTERM'));
  try {
    await once(child, 'exit');
    return child.exitCode ?? 128 + constants.signals[child.signalCode ?? 'SIGKILL'];
  } catch (error) {
    const cause = errorCode(error) === 'ENOENT' ? 'it was not found' : messageOf(error);
    throw new Refusal('program_not_found', `${program} could not be run: ${cause}.`, {
      next: 'Check that it is installed on this machine, and on your PATH.',
    });
  } finally {
    process
      .off('SIGINT', ignore)
      .off('SIGQUIT', ignore)
      .off('SIGTERM', passOn)
      .off('SIGHUP', passOn);
  }
}
