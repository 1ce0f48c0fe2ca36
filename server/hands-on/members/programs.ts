import type { Actor, Call } from '../../../shared/call';
import type { MemberId } from '../../../shared/ids';
import type { TerminalKind } from '../../../shared/terminal';
import type { Task } from '../../store/task-table';
import { occupy } from '../pairing/occupy';
import type { Occupant, Program } from '../terminals/program';
import { commandOf } from '../terminals/shell';
import { converse, type ConversationCollaborators, type Offer, whyNoTalk } from './conversation';
import { whyNoSession } from './rules';
import { MemberSessions, type Seat, type SessionCollaborators } from './sessions';
import { timeLimits } from './time-limits';

type Collaborators = SessionCollaborators & ConversationCollaborators;
type Run = Pick<Occupant, 'request' | 'leave'>;

/** What runs in each kind of terminal for a member: all of it in an environment of their own. */
export function memberPrograms(
  collaborators: Collaborators,
): (kind: TerminalKind, actor: Actor, member: MemberId) => Program {
  const sessions = new MemberSessions(collaborators);

  async function seated(
    task: Task,
    member: MemberId,
    call: Call,
    prepare: (seat: Seat) => Promise<Run>,
  ): Promise<Occupant> {
    const seat = await sessions.enter(task, { member, name: call.actor.name ?? 'A member' }, call);
    const { session, environment, release } = seat;
    const run = await prepare(seat).catch((error: unknown) => {
      release();
      throw error;
    });
    const limits = timeLimits(collaborators.configFile.read().config.member_terminals);
    return {
      environment,
      request: run.request,
      stopped: AbortSignal.any([session.stopped, limits.expired]),
      onInput: limits.onInput,
      leave(exit) {
        limits.cancel();
        return run.leave(exit).finally(release);
      },
    };
  }

  return (kind, actor, member) => ({
    whyNot: (task) =>
      whyNoSession(collaborators, task, member) ??
      (kind === 'shell' ? null : whyNoTalk(collaborators, task, actor)),
    prepare: (task, params, call) =>
      seated(task, member, call, (seat) => {
        if (kind !== 'shell') {
          const wish = { task: task.id, kind, effort: params.effort, seat };
          return occupy((offer: Offer) => converse(collaborators, wish, call, offer));
        }
        const env = { LAZY_TASK: task.code, LAZY_HOLDS_TASK: '1' };
        const request = { ...commandOf(params, seat.environment), env };
        return Promise.resolve({ request, leave: () => Promise.resolve(null) });
      }),
  });
}
