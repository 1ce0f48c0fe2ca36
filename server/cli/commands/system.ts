import { Argument } from 'commander';
import type { Register } from '../session';
import { addPassphraseCommands } from './passphrase';
import { addPromptsCommand } from './prompts';
import { addStoreCommands } from './store';

export const systemCommands: Register = (program, action) => {
  const system = program.command('system').description("look after lazy's own parts");
  addPassphraseCommands(system, action);
  addPromptsCommand(system, action);
  addStoreCommands(system, action);
  system
    .command('build')
    .description('build the image that agents run in')
    .addArgument(new Argument('[image]').choices(['project', 'lazy-runner']).default('project'))
    .option('--no-cache', 'run every step again')
    .action(
      action(async (session, target: 'project' | 'lazy-runner', options: { cache: boolean }) => {
        const cache = options.cache ? 'use' : 'ignore';
        const result = await session.call('lazy/system/build', { target, cache });
        await session.print(result, () => `${result.image} is ready.`);
      }),
    );
};
