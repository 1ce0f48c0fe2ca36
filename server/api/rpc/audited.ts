import type { Actor } from '../../../shared/call';
import type { Method } from '../../../shared/protocol/method';
import { type MethodName, METHODS } from '../../../shared/protocol/methods';
import { problemOf, Refusal } from '../../../shared/refusal';
import type { Store } from '../../store/store';
import { findTask } from '../../tasks/find-task';
import { isLogged, safeFields, taskNamedIn } from '../../team/audited-calls';
import type { Services } from '../services';
import type { Caller } from './dispatcher';

const LACK_OF_RIGHTS = ['role_required', 'server_only', 'not_allowed'];

interface Attempt {
  method: MethodName;
  /** As they came, so not to be trusted. */
  params: unknown;
  caller: Caller;
  signal: AbortSignal;
}

/** Runs a call, and in a team adds it to the audit log if it writes or the caller may not make it. */
export async function audited(
  { store, team, log }: Pick<Services, 'store' | 'team' | 'log'>,
  { method, params, caller, signal }: Attempt,
  run: () => Promise<unknown>,
): Promise<unknown> {
  const declaration: Method = METHODS[method];
  const isWrite = declaration.effect === 'write' && isLogged(method, params);

  /** The call has had its effect by now, so a failure here must not pass for its own. */
  function record(outcome: string, result?: unknown): void {
    try {
      if (!team.isEnabled) return;
      team.record({
        actor: actorOf(store, caller),
        action: method,
        task: codeOf(store, taskNamedIn(method, params, result)),
        outcome,
        // What was refused may be anything, such as a key typed where its name belongs.
        details: outcome === 'ok' ? safeFields(method, params, result) : {},
      });
    } catch (error) {
      log.error(`${method} could not be added to the audit log`, error);
    }
  }

  try {
    const result = await run();
    if (isWrite) record('ok', result);
    return result;
  } catch (error) {
    const code = signal.aborted ? 'caller_left' : problemOf(error).code;
    if (isWrite || LACK_OF_RIGHTS.includes(code)) record(code);
    throw error;
  }
}

/** A member may have been removed by this very call. */
function actorOf({ members }: Store, { kind, peer: { member } }: Caller): Actor {
  if (member === undefined) return { kind, name: null };
  return { kind, name: members.get(member)?.name ?? null, member };
}

function codeOf(store: Store, name: unknown): string | null {
  try {
    return typeof name === 'string' ? findTask(store, name).code : null;
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}
