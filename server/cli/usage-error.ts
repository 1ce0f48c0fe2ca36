import type { CommanderError } from 'commander';
import { Refusal, type Remedy } from '../../shared/refusal';

/** The command line itself is wrong. The exit code is 2. */
export class UsageError extends Refusal {
  constructor(message: string, remedy: Remedy) {
    super('usage', message, remedy);
  }

  static fromCommander(error: CommanderError & { command?: string }): UsageError {
    const text =
      error.code === 'commander.help'
        ? 'name one of the commands above'
        : error.message.replace(/^error: /, '');
    const mayBeTheCommands =
      error.code === 'commander.unknownOption' && error.command === 'lazy shell';
    return new UsageError(text.charAt(0).toUpperCase() + text.slice(1), {
      next: mayBeTheCommands
        ? 'Put -- before a command that has options, as in "lazy shell TASK -- ls -l".'
        : 'See how it is used.',
      command: `${error.command ?? 'lazy'} --help`,
    });
  }
}
