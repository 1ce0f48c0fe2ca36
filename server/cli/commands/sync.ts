import { Option } from 'commander';
import { counted } from '../../../shared/plain-text';
import type { Result } from '../../../shared/protocol/methods';
import { abortedText, conflictLines, tipText } from '../output/merge-text';
import type { Register, Session } from '../session';

const HELP = `
The task's own branch on the remote is merged first, then its target; a subtask's target is its
parent's branch. A clean merge needs no agent, and a conflict gets a turn. Uncommitted files stay
as they are.`;

interface Options {
  message?: string;
  abort?: boolean;
  continue?: boolean;
}

export const syncCommands: Register = (program, action) => {
  program
    .command('sync')
    .description("merge a task's remote branch and its target into it")
    .argument('<task>')
    .option('-m, --message <text>', 'then unblock the task with this feedback')
    .addOption(
      new Option('--continue', 'commit an unfinished merge that you have resolved').conflicts(
        'message',
      ),
    )
    .addOption(
      new Option('--abort', 'give up an unfinished merge').conflicts(['message', 'continue']),
    )
    .addHelpText('after', HELP)
    .action(action(sync));
};

async function sync(session: Session, name: string, options: Options): Promise<void> {
  if (options.abort) {
    const { task, abortedMerge } = await session.call('lazy/sync/abort', { task: name });
    return session.print({ ...task, abortedMerge }, () => abortedText(abortedMerge));
  }
  if (options.continue) {
    const { task, tip } = await session.call('lazy/sync/continue', { task: name });
    return session.print({ ...task, tip }, () => `Merged ${tipText(tip)} into ${task.code}.`);
  }
  session.onInterrupt('A sync that has begun goes on. To see how it ended: lazy list');
  const result = await session.call('lazy/sync/run', { task: name, message: options.message });
  const { task, ...rest } = result;
  return session.print({ ...task, ...rest }, () => syncText(result));
}

function syncText({ task, outcome, tip, merged, unfinished }: Result<'lazy/sync/run'>): string {
  const { code } = task;
  const lines = merged.map((each) => `Merged ${tipText(each)} into ${code}.`);
  if (outcome === 'up_to_date') lines.push(`Nothing to merge: ${code} has all of ${tipText(tip)}.`);
  if (unfinished !== null) {
    const files = counted(unfinished.conflictCount, 'file');
    lines.push(`${code} conflicts with ${tipText(tip)} in ${files}:`, ...conflictLines(unfinished));
  }
  if (task.status === 'working') {
    const what = unfinished === null ? `${code} is working` : 'Its agent is resolving them';
    lines.push(`${what}. To wait for it: lazy wait ${code}`);
  }
  return lines.join('\n');
}
