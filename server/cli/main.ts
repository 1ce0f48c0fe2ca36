import { CommanderError } from 'commander';
import { diskProblem } from '../../shared/disk-problem';
import { messageOf, Refusal } from '../../shared/refusal';
import { errorCode } from '../home/error-code';
import { reportFailure } from './output/failure';
import { buildProgram } from './program';
import { UsageError } from './usage-error';

async function main(args: string[]): Promise<void> {
  const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const format = options.includes('--json') ? 'json' : 'text';
  try {
    const program = buildProgram(__dirname, format, args[0]);
    if (args.length === 0) program.outputHelp();
    else await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    const failure = error instanceof CommanderError ? UsageError.fromCommander(error) : error;
    reportFailure(failure instanceof Refusal ? failure : unexpected(failure), format);
    process.exitCode = failure instanceof UsageError ? 2 : 1;
  }
}

function unexpected(error: unknown): Refusal {
  const ofDisk = diskProblem(error);
  if (ofDisk !== null) return Refusal.from(ofDisk);
  const detail = messageOf(error);
  return errorCode(error) === undefined
    ? new Refusal('internal_error', `lazy hit an unexpected error: ${detail}`, {
        next: 'Try again. If it happens again, check the installation.',
        command: 'lazy doctor',
      })
    : new Refusal('system_error', detail, {
        next: 'Check that the path is there and is yours, and that its disk has room.',
      });
}

// It made an editor's program run this as Node, and would do the same to an $EDITOR built on Electron.
delete process.env.ELECTRON_RUN_AS_NODE;

// `lazy diff | head` closes the pipe on purpose.
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : 1));

void main(process.argv.slice(2));
