import { requireTerminal } from '../browse/prompts';
import { type Tally, workThroughList, workThroughQueue } from '../loop/rounds';
import { childrenOf, codesOf, listTasks } from '../loop/task-list';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

interface LoopOptions {
  backlog?: boolean;
  parent?: string;
  pipeline?: boolean;
}

const HELP = `
With no tasks, it goes through those that need you. For each it shows the reply,
the changed files and what holds accept, then takes one key:

  b browse  d diff  i ask  u unblock  a accept  r reject  x close  s skip  q quit`;

export const loopCommands: Register = (program, action) => {
  program
    .command('loop')
    .description('review tasks one after another, starting those that have not run')
    .argument('[tasks...]', 'taken in this order')
    .option('--backlog', 'take the tasks in the backlog, oldest first')
    .option('--parent <task-or-branch>', 'only the tasks that land on this')
    .option('--pipeline', 'start the next task while you review this one')
    .addHelpText('after', HELP)
    .action(action(loop));
};

async function loop(session: Session, names: string[], options: LoopOptions): Promise<void> {
  const isList = names.length > 0 || options.backlog === true;
  if (names.length > 0 && (options.backlog || options.parent !== undefined)) {
    throw new UsageError('--backlog and --parent pick the tasks, and some are named as well.', {
      next: 'Name the tasks or have them picked, but not both.',
    });
  }
  if (options.pipeline && !isList) {
    throw new UsageError('--pipeline starts tasks, and those in the review queue have all run.', {
      next: 'Name the tasks, or take the backlog.',
      command: 'lazy loop --backlog --pipeline',
    });
  }
  requireTerminal(session, 'lazy loop', 'lazy blocked --json');
  session.onInterrupt('Turns that are running go on. To see them: lazy active');

  const isWanted = await childrenOf(session, options.parent);
  const backlog = options.backlog ? await listTasks(session, 'open') : [];
  const codes = [
    ...(await codesOf(session, names)),
    ...backlog
      .filter((task) => task.status === 'backlog' && isWanted(task))
      // One that waits for another task starts by itself.
      .filter(({ waiting }) => waiting === null)
      .map(({ code }) => code),
  ];
  const tally = isList
    ? await workThroughList(session, codes, options.pipeline ? 'pipeline' : 'one_by_one')
    : await workThroughQueue(session, isWanted);

  const decisions = [...tally].map(([task, decision]) => ({ task, decision }));
  await session.print({ decisions }, async () => {
    if (tally.size > 0) return `\n${tallyText(tally)}`;
    if (isList)
      return codes.length === 0 ? 'The backlog has no such task.' : 'Nothing was decided.';
    const isEmpty = !(await listTasks(session, 'blocked')).some(isWanted);
    return isEmpty ? 'No task needs you.' : 'Nothing was decided.';
  });
}

function tallyText(tally: Tally): string {
  const lines = [...new Set(tally.values())].map((decision) => {
    const codes = [...tally.keys()].filter((code) => tally.get(code) === decision);
    return `${decision.charAt(0).toUpperCase()}${decision.slice(1)}: ${codes.join(', ')}`;
  });
  return lines.join('\n');
}
