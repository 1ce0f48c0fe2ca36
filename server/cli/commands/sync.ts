import { oneLine } from '../../../shared/plain-text';
import type { Register, Session } from '../session';

const HELP = `
The target is fetched first, as for a start; a subtask's target is its parent's branch.
Uncommitted files stay as they are. A conflict is refused, and changes nothing.`;

export const syncCommands: Register = (program, action) => {
  program
    .command('sync')
    .description("merge a task's target into its branch")
    .argument('<task>')
    .addHelpText('after', HELP)
    .action(action(sync));
};

async function sync(session: Session, name: string): Promise<void> {
  session.onInterrupt('A sync that has begun goes on. To see how it ended: lazy list');
  const { task, outcome, tip } = await session.call('lazy/sync/run', { task: name });
  const source = `${oneLine(tip.name)} (${tip.commit.slice(0, 7)})`;
  await session.print({ ...task, outcome, tip }, () =>
    outcome === 'merged'
      ? `Merged ${source} into ${task.code}.`
      : `Nothing to merge: ${task.code} has all of ${source}.`,
  );
}
