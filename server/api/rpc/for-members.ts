import type { Call } from '../../../shared/call';
import type { MethodName } from '../../../shared/protocol/methods';
import type { Store } from '../../store/store';
import { clearanceProblem } from '../../tasks/clearance';
import type { Handlers } from './dispatcher';
import type { Peer, Streams } from './streams';
import { viewersAnswer } from './viewers-answer';

type Handler = (params: unknown, call: Call, peer: Peer) => unknown;

/** Fits every answer to the member who asked: its stream is theirs, and it offers what they may do. */
export function forMembers(handlers: Handlers, store: Store, streams: Streams): Handlers {
  const fitted =
    (name: MethodName, handler: Handler): Handler =>
    async (params, call, peer) => {
      const answer = await handler(params, call, peer);
      const { member } = call.actor;
      if (member === undefined) return answer;
      if (answer instanceof Object && 'stream' in answer && typeof answer.stream === 'string') {
        streams.giveTo(answer.stream, member);
      }
      const problem = clearanceProblem(store, call.actor, 'member', 'Acting on a task');
      return problem === null ? answer : viewersAnswer(name, answer, problem);
    };
  return Object.fromEntries(
    Object.entries(handlers).map(([name, handler]) => [
      name,
      fitted(name as MethodName, handler as Handler),
    ]),
  ) as Handlers;
}
