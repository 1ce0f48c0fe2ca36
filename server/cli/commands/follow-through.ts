import { renderPendingSteps } from '../output/step-text';
import type { Register, Session } from '../session';

const HELP = `
Once work has landed, lazy moves its subtasks, pushes, tags, tells its parent, starts and syncs
other tasks, and cleans up. A step that fails is retried in the background.`;

export const followThroughCommands: Register = (program, action) => {
  program
    .command('pending')
    .description('list what is left to do after accepts that have landed')
    .argument('[task]')
    .option('--retry', 'run the failed steps now; exits 1 if any is left')
    .addHelpText('after', HELP)
    .action(action(pending));
};

async function pending(
  session: Session,
  task: string | undefined,
  { retry }: { retry?: boolean },
): Promise<void> {
  const method = retry ? 'lazy/followThrough/retry' : 'lazy/followThrough/list';
  const { steps } = await session.call(method, { task });
  await session.print(steps, () => renderPendingSteps(steps) || 'Nothing is pending.');
  if (retry && steps.length > 0) process.exitCode = 1;
}
