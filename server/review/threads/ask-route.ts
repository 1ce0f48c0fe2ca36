import type { AskRoute } from '../../../shared/protocol/threads';
import { isOccupied } from '../../../shared/task-actions';
import { ENDED, hasBegun, isAgentWaiting } from '../../../shared/task-status';
import type { Task } from '../../store/task-table';

type Subject = Pick<Task, 'code' | 'status' | 'turnCount' | 'seedHead' | 'agent' | 'session'> & {
  isChatting?: boolean;
  heldBy?: { name: string } | null;
  waiting?: Task['waiting'];
};

/** Who would answer a question about a task now. Dispatch and every client go by this. */
export function askRoute(task: Subject): AskRoute {
  const { code, status, agent, session } = task;
  if (!hasBegun(task)) {
    const problem = {
      code: 'never_ran',
      message: `${code} has never run, so there is nothing to answer from.`,
      remedy:
        status === 'backlog'
          ? { next: 'Start it first.', command: `lazy start ${code}` }
          : { next: 'See where it stands.', command: `lazy show ${code}` },
    };
    return { route: null, waitsFor: null, notice: null, problem };
  }
  const hasEnded = ENDED.includes(status);
  const route = !hasEnded && session !== null && session.agent === agent ? 'session' : 'record';
  const isHeld = status === 'pairing' || isOccupied(task);
  // A turn that is itself waiting leaves the task's lane free.
  const isRunning =
    status === 'working' && (!task.waiting || isAgentWaiting({ status, waiting: task.waiting }));
  const waitsFor = isHeld ? 'conversation' : isRunning ? 'turn' : null;
  const notices = [];
  if (waitsFor === 'turn') notices.push(`${code} is working, so a question waits its turn.`);
  if (waitsFor === 'conversation') {
    const who = task.heldBy
      ? `${task.heldBy.name} is working in ${code}`
      : `A person is talking with the agent of ${code}`;
    notices.push(`${who}, so a question waits until they leave.`);
  }
  if (route === 'record') {
    const cause = hasEnded ? `is ${status}` : 'has no session to continue';
    notices.push(`${code} ${cause}, so a new agent answers from its record.`);
  }
  return { route, waitsFor, notice: notices.join(' ') || null, problem: null };
}
