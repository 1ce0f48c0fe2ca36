import { withNextSteps } from '../output/task-text';
import type { Register } from '../session';

export const treeCommands: Register = (program, action) => {
  program
    .command('reopen')
    .description('bring back an accepted or abandoned task, with its work')
    .argument('<task>')
    .option('--reason <text>', 'why; it is kept with the task')
    .action(
      action(async (session, name: string, { reason }: { reason?: string }) => {
        const task = await session.call('lazy/tasks/reopen', { task: name, reason });
        await session.print(task, () => withNextSteps(`Reopened ${task.code}.`, task));
      }),
    );
};
