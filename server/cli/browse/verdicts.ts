import { counted } from '../../../shared/plain-text';
import type { TaskDetail } from '../../../shared/protocol/tasks';
import { Refusal } from '../../../shared/refusal';
import type { TaskAction } from '../../../shared/task-actions';
import { fromEditedReply } from '../edited-reply';
import { deliver, type Words } from '../long-text';
import { renderProblem } from '../output/failure';
import { besidesPassphrase, marked, warningLine, whatFollows } from '../output/gate-text';
import { paint } from '../output/style';
import { withPassphrase } from '../passphrase';
import type { Session } from '../session';
import { say } from './keyboard';
import { askWords } from './prompts';
import { queuedComments } from './talk';

/** `b` leads to the item in `loop`, and at the end of `browse -i`. */
const BLOCKING_HINT = 'Press b to decide a blocking item here.';

/** How a task's review ended. */
export type Verdict = 'unblocked' | 'accepted' | 'rejected' | 'closed';

/** A task, at the head that the person was shown. */
export interface Reviewed {
  code: string;
  head: string | null;
}

/** Each of these gives null if the person goes back. */
export async function unblock(session: Session, { code }: Reviewed): Promise<Verdict | null> {
  const { queuedFeedback } = await requireLegal(session, code, 'unblock');
  const queued = queuedFeedback.length + (await queuedComments(session, code));
  const bareEnter = queued === 0 ? 'goes back' : `sends the ${counted(queued, 'queued comment')}`;
  const answer = await askWords(session, { title: `Feedback for ${code}`, bareEnter }, () =>
    fromEditedReply(session, code),
  );
  if (answer === 'back' || (answer === 'none' && queued === 0)) return null;

  const words = wordsOf(answer);
  const task = await deliver(words, () =>
    session.call('lazy/turns/unblock', { task: code, message: words?.text }),
  );
  say(`${code} is working on turn ${task.turnCount}.`);
  return 'unblocked';
}

export async function accept(session: Session, { code, head }: Reviewed): Promise<Verdict | null> {
  const { target } = await requireLegal(session, code, 'accept');
  const reviewed = { task: code, head: head ?? undefined };
  const [gate] = besidesPassphrase((await session.call('lazy/merge/gates', reviewed)).gates);
  if (gate !== undefined) throw Refusal.from(gate);
  const title = `Why accept ${code} into ${target}?`;
  const answer = await askWords(session, { title, bareEnter: 'accepts with no reason' });
  if (answer === 'back') return null;

  const words = wordsOf(answer);
  const { commit, pending } = await deliver(words, () =>
    withPassphrase(session, (passphrase) =>
      session.call('lazy/merge/accept', { ...reviewed, reason: words?.text, passphrase }),
    ),
  );
  say(`Accepted ${code}: ${commit.slice(0, 7)} on ${target}.`);
  for (const problem of pending) say(renderProblem(problem, paint));
  return 'accepted';
}

export async function abandon(
  session: Session,
  { code }: Reviewed,
  verb: 'reject' | 'close',
): Promise<Verdict | null> {
  await requireLegal(session, code, verb);
  const question = { title: `Why ${verb} ${code}?`, bareEnter: `${verb}s with no reason` };
  const answer = await askWords(session, question);
  if (answer === 'back') return null;

  const words = wordsOf(answer);
  await deliver(words, () =>
    session.call(`lazy/tasks/${verb}`, { task: code, reason: words?.text }),
  );
  say(
    `${verb === 'reject' ? 'Rejected' : 'Closed'} ${code}. "lazy reopen ${code}" brings it back.`,
  );
  return verb === 'reject' ? 'rejected' : 'closed';
}

/** The warnings, then every reason that accept would refuse, each with its remedy. */
export async function gatesText(session: Session, task: string): Promise<string> {
  const found = await session.call('lazy/merge/gates', { task });
  const gates = besidesPassphrase(found.gates);
  const lines = gates.map((gate) => marked(paint('red', '✗'), gate));
  if (gates.length === 0) lines.push(`${paint('green', '✓')} Nothing holds accept.`);
  if (gates.some(({ code }) => code === 'blocking_item')) lines.push(BLOCKING_HINT);
  if (gates.length < found.gates.length) lines.push('Accept asks for the passphrase.');
  return [...found.warnings.map(warningLine), ...lines, ...whatFollows(found)].join('\n');
}

/** Nobody should type their words only to hear that the task cannot take them. */
async function requireLegal(
  session: Session,
  task: string,
  action: TaskAction,
): Promise<TaskDetail> {
  const detail = await session.call('lazy/tasks/get', { task });
  const problem = detail.refusals[action];
  if (problem !== undefined) throw Refusal.from(problem);
  return detail;
}

function wordsOf(answer: Words | 'none'): Words | null {
  return answer === 'none' ? null : answer;
}
