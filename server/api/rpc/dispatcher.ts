import { type Actor, type Call, isModel } from '../../../shared/call';
import { builderName } from '../../../shared/member-name';
import { clearanceOf, envelope, type Method } from '../../../shared/protocol/method';
import {
  type MethodName,
  METHODS,
  type Params,
  type Result,
} from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { roleProblem } from '../../../shared/role-refusal';
import type { Member } from '../../store/member-table';
import type { RequestTable } from '../../store/request-table';
import { parseParams } from './params';
import type { Services } from '../services';
import type { Peer, Streams } from './streams';

export type Handlers = {
  [Name in MethodName]: (
    params: Params<Name>,
    call: Call,
    peer: Peer,
  ) => Result<Name> | Promise<Result<Name>>;
};

/** The handlers of one file of `shared/protocol`. */
export type AreaHandlers<Methods> = (
  services: Services,
  streams: Streams,
) => Pick<Handlers, keyof Methods & MethodName>;

/** One connection, once it has shaken hands. */
export interface Caller {
  kind: Actor['kind'];
  /** Who is signed in, with the role that they have now. Null on the daemon's socket. */
  member(): Member | null;
  /** Asked for writes only, since it costs a run of git. */
  name(): Promise<string | null>;
  peer: Peer;
}

export function isMethodName(name: string): name is MethodName {
  return Object.hasOwn(METHODS, name);
}

/** Applies a method's declaration (who may call it, its params, repeats), then its handler. */
export class Dispatcher {
  private readonly inFlight = new Map<string, { method: string; result: Promise<unknown> }>();

  constructor(
    private readonly handlers: Handlers,
    private readonly requests: RequestTable,
  ) {}

  async dispatch(
    name: MethodName,
    raw: unknown,
    caller: Caller,
    signal: AbortSignal,
  ): Promise<unknown> {
    const declaration: Method = METHODS[name];
    if (!declaration.callers.includes(caller.kind)) {
      throw new Refusal('not_allowed', `The ${caller.kind} may not call ${name}.`, {
        next: 'Ask a person to do this.',
      });
    }
    const member = caller.member();
    const problem = member && roleProblem(member.role, clearanceOf(declaration), 'This');
    if (problem !== null) throw Refusal.from(problem);
    const { requestId, progressToken: token } = parseParams(envelope, raw ?? {});
    const params = parseParams(declaration.params, raw ?? {});
    const isWrite = declaration.effect === 'write';
    if (isWrite && isModel(caller)) requireFullReview(params);
    const isKept = isWrite && declaration.hasSecretAnswer !== true;
    // Clients choose these ids, so each member has a set of their own.
    const scope = member === null ? '' : `${caller.kind}:${member.id}:`;
    const call: Call = {
      actor:
        member === null
          ? { kind: caller.kind, name: isWrite ? await caller.name() : null }
          : {
              kind: caller.kind,
              name: isModel(caller) ? builderName(member.name) : member.name,
              member: member.id,
            },
      signal,
      request: isKept && requestId !== undefined ? { id: scope + requestId, method: name } : null,
      progress: (event) => {
        if (token !== undefined) caller.peer.notify('lazy/progress/report', { token, event });
      },
    };
    const handler = this.handlers[name] as (params: unknown, call: Call, peer: Peer) => unknown;
    const run = async (): Promise<unknown> => await handler(params, call, caller.peer);
    return call.request === null ? run() : this.once(call.request, run);
  }

  private async once(
    request: NonNullable<Call['request']>,
    run: () => Promise<unknown>,
  ): Promise<unknown> {
    const earlier = this.inFlight.get(request.id) ?? this.requests.find(request.id);
    if (earlier !== null) {
      if (earlier.method !== request.method) {
        throw new Refusal('request_id_reused', `That requestId was used for ${earlier.method}.`, {
          next: 'Give each request an id of its own.',
        });
      }
      if (earlier.result !== null) return earlier.result;
      throw new Refusal('already_applied', 'This request took effect, but its answer was lost.', {
        next: 'Read the task again to see where it stands.',
        command: 'lazy list',
      });
    }

    const result = run();
    this.inFlight.set(request.id, { method: request.method, result });
    try {
      this.requests.answer(request, await result);
      return await result;
    } catch (error) {
      // A refused request may be tried again, but one that a shutdown cut short goes on by itself.
      const goesOn = error instanceof Refusal && error.code === 'daemon_stopping';
      if (!goesOn) this.requests.forget(request.id);
      throw error;
    } finally {
      this.inFlight.delete(request.id);
    }
  }
}

/** Every method that makes, edits or starts a task takes its review mode under this one name. */
function requireFullReview(params: unknown): void {
  const mode = params instanceof Object && 'review' in params ? params.review : undefined;
  if (mode !== 'off' && mode !== 'low_high') return;
  throw new Refusal('not_allowed', `Only a person may set a task's review to ${mode}.`, {
    next: "Leave review out, and the project's setting applies.",
  });
}
