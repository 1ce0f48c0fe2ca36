import type { Register } from '../session';

const DEFER_HELP = `
It keeps its work and stays open. Its cluster no longer counts it or waits for it, and it moves up
when the cluster is accepted. Its next turn ends the deferral.`;

export const deferCommands: Register = (program, action) => {
  program
    .command('defer')
    .description('set a subtask aside, so that its cluster can finish without it')
    .argument('<task>')
    .option('--reason <text>', 'why; it is shown with the task')
    .addHelpText('after', DEFER_HELP)
    .action(
      action(async (session, name: string, { reason }: { reason?: string }) => {
        const task = await session.call('lazy/tasks/defer', { task: name, reason });
        await session.print(
          task,
          () => `Deferred ${task.code}. To take that back: lazy undefer ${task.code}`,
        );
      }),
    );
  program
    .command('undefer')
    .description('have a deferred subtask count for its cluster again')
    .argument('<task>')
    .action(
      action(async (session, name: string) => {
        const task = await session.call('lazy/tasks/undefer', { task: name });
        await session.print(task, () => `${task.code} is no longer deferred.`);
      }),
    );
};
