import { counted } from '../../../shared/plain-text';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import type { TaskAction } from '../../../shared/task-actions';
import { fileFacts, fileTitle, prose, rule } from '../browse/card-text';
import { type Choice, choose, say, screenSize } from '../browse/keyboard';
import { printCards } from '../browse/printout';
import { orStay } from '../browse/prompts';
import { changeCards, loadReview } from '../browse/review';
import { ask, WHOLE_TASK } from '../browse/talk';
import { abandon, accept, gatesText, unblock, type Verdict } from '../browse/verdicts';
import { Walk } from '../browse/walk';
import { lastReply } from '../edited-reply';
import { indent, paint } from '../output/style';
import { renderTable } from '../output/table';
import { paragraphs, taskHeader } from '../output/task-text';
import type { Session } from '../session';

const FILES_SHOWN = 15;

/** `changed` means that the task is no longer as it was shown, and has to be shown again. */
export type Decision = Verdict | 'resumed' | 'skipped' | 'quit' | 'changed';

type Step = () => Promise<Decision | null>;

/** Shows a task that needs a person, and stays on it until they have decided something. */
export async function decide(
  session: Session,
  task: TaskSummary,
  position: string,
): Promise<Decision> {
  say(`\n${rule('Review', screenSize().columns, position)}`);
  say(await overview(session, task));
  for (;;) {
    const step = await choose(choicesFor(session, task));
    if (step === null) return 'quit';
    const decision = await orStay(step);
    if (decision !== null) return decision;
    const now = await session.call('lazy/tasks/get', { task: task.id });
    if (now.status !== task.status || now.head !== task.head) return 'changed';
  }
}

async function overview(session: Session, task: TaskSummary): Promise<string> {
  if (task.head === null) return taskHeader(task);
  const client = await session.connect();
  const [reply, files, gates] = await Promise.all([
    lastReply(session, task.code),
    client.call('lazy/diff/files', { task: task.code }),
    gatesText(session, task.code),
  ]);
  const shown = files.items.slice(0, FILES_SHOWN);
  const rows = shown.map((file) => [
    { text: fileFacts(file), colour: 'dim' } as const,
    fileTitle(file),
  ]);
  const more = files.total - shown.length;
  const stat = await renderTable([], rows);
  const rest = more === 0 ? '' : paint('dim', `\n… and ${counted(more, 'more file')}`);
  return paragraphs(
    taskHeader(task),
    prose(reply.text, screenSize().columns),
    indent(stat + rest),
    gates,
  );
}

function choicesFor(session: Session, task: TaskSummary): Choice<Step>[] {
  const { code } = task;
  const offer = (key: string, label: string, value: Step): Choice<Step> => ({ key, label, value });
  const ifLegal = (key: string, action: TaskAction, step: Step): Choice<Step>[] =>
    task.actions.includes(action) ? [offer(key, action, step)] : [];

  const reading = [
    offer('b', 'browse', async () => {
      const walk = await Walk.begin(session, await loadReview(session, code));
      await walk.run();
      say(`\n${rule(code, screenSize().columns, walk.progress())}`);
      say(await gatesText(session, code));
      return null;
    }),
    offer('d', 'diff', async () => {
      const review = await loadReview(session, code);
      await printCards(session, review, changeCards(review), process.stderr);
      return null;
    }),
    offer('i', 'ask', () => ask(session, code, WHOLE_TASK).then(() => null)),
  ];
  const launch = (method: 'lazy/turns/start' | 'lazy/turns/resume'): Promise<Decision> =>
    session.call(method, { task: code }).then(() => 'resumed');
  const wasCutShort = task.problem !== null || task.stopped !== null;
  return [
    ...(task.head === null ? [] : reading),
    ...ifLegal('g', 'start', () => launch('lazy/turns/start')),
    ...(wasCutShort || task.status === 'interrupted'
      ? ifLegal('g', 'resume', () => launch('lazy/turns/resume'))
      : []),
    ...ifLegal('u', 'unblock', () => unblock(session, task)),
    ...ifLegal('a', 'accept', () => accept(session, task)),
    ...ifLegal('r', 'reject', () => abandon(session, task, 'reject')),
    ...ifLegal('x', 'close', () => abandon(session, task, 'close')),
    offer('s', 'skip', () => Promise.resolve('skipped')),
    offer('q', 'quit', () => Promise.resolve('quit')),
  ];
}
