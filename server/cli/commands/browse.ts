import { counted } from '../../../shared/plain-text';
import { rule } from '../browse/card-text';
import { choose, say, screenSize } from '../browse/keyboard';
import { LEGEND } from '../browse/legend';
import { printCards } from '../browse/printout';
import { orStay, requireTerminal } from '../browse/prompts';
import { allCards, hunksOf, loadReview, type Review } from '../browse/review';
import { ask, queuedComments, WHOLE_TASK } from '../browse/talk';
import { accept, gatesText, unblock, type Verdict } from '../browse/verdicts';
import { Walk } from '../browse/walk';
import { taskHeader } from '../output/task-text';
import type { Register, Session } from '../session';

const HELP = `
Keys with -i
${LEGEND}

Comments, ticks and decisions are saved as you go. At the end you can unblock,
accept or leave.`;

export const browseCommands: Register = (program, action) => {
  program
    .command('browse')
    .description("read a task's report and its changes, region by region")
    .argument('<task>')
    .option('-i, --interactive', 'step through them, asking and commenting')
    .addHelpText('after', HELP)
    .action(
      action(async (session, task: string, { interactive }: { interactive?: boolean }) => {
        if (interactive) requireTerminal(session, 'lazy browse -i', `lazy browse ${task}`);
        const review = await loadReview(session, task);
        await (interactive ? stepThrough(session, review) : print(session, review));
      }),
    );
};

async function print(session: Session, review: Review): Promise<void> {
  const { task, range, report, reply, raised, findings } = review;
  if (!session.json) {
    process.stdout.write(`${taskHeader(task)}\n`);
    await printCards(session, review, allCards(review), process.stdout);
    if (review.parts.length === 0) process.stdout.write('\nThere are no committed changes.\n');
    return;
  }
  const files: object[] = [];
  for (const { region, files: own } of review.parts) {
    for (const file of own) {
      const hunks = await hunksOf(session, review, file);
      files.push({ ...file, region: region?.id ?? null, hunks });
    }
  }
  await session.print(
    { task: task.code, ...range, report, reply, raised, findings, files },
    () => '',
  );
}

async function stepThrough(session: Session, review: Review): Promise<void> {
  const { code } = review.task;
  session.onInterrupt(`What you sent is saved. To see it: lazy threads ${code}`);
  say(taskHeader(review.task));
  const walk = await Walk.begin(session, review);
  let decision: Ending;
  do {
    await walk.run();
    const queued = counted(await queuedComments(session, code), 'comment');
    say(`\n${rule(code, screenSize().columns, `${walk.progress()} · ${queued} queued`)}`);
    say(await gatesText(session, code));
    decision = await conclude(session, review, walk);
  } while (decision === 'back');
  await session.print({ task: code, decision }, () => '');
}

type Ending = Verdict | 'left' | 'back';

async function conclude(session: Session, { task, range }: Review, walk: Walk): Promise<Ending> {
  const reviewed = { code: task.code, head: range.to };
  const toBlockingItem = (): Promise<Ending> => {
    walk.returnToBlockingItem();
    return Promise.resolve('back');
  };
  for (;;) {
    const step = await choose<() => Promise<Ending | null>>([
      ...(walk.hasBlockingItem()
        ? [{ key: 'b', label: 'blocking item', value: toBlockingItem }]
        : []),
      { key: 'u', label: 'unblock', value: () => unblock(session, reviewed) },
      { key: 'a', label: 'accept', value: () => accept(session, reviewed) },
      { key: 'i', label: 'ask', value: () => ask(session, task.code, WHOLE_TASK).then(() => null) },
      { key: 'p', label: 'previous', value: () => Promise.resolve('back') },
      { key: 'q', label: 'leave', value: () => Promise.resolve('left') },
    ]);
    const ending = step === null ? 'left' : await orStay(step);
    if (ending !== null) return ending;
  }
}
