import type { Actor } from '../../../shared/call';
import type { Method } from '../../../shared/protocol/method';
import { type MethodName, METHODS } from '../../../shared/protocol/methods';
import { problemOf } from '../../../shared/refusal';
import type { Store } from '../../store/store';
import { isLogged, safeFields, taskNamedIn } from '../../team/audited-calls';
import { recordCall } from '../../team/record-call';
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
  services: Pick<Services, 'store' | 'team' | 'log'>,
  { method, params, caller, signal }: Attempt,
  run: () => Promise<unknown>,
): Promise<unknown> {
  const declaration: Method = METHODS[method];
  const isWrite = declaration.effect === 'write' && isLogged(method);

  const record = (outcome: string, result?: unknown): void =>
    recordCall(services, () => ({
      actor: actorOf(services.store, caller),
      action: method,
      task: taskNamedIn(method, params, result),
      outcome,
      // What was refused may be anything, such as a key typed where its name belongs.
      details: outcome === 'ok' ? safeFields(method, params, result) : {},
    }));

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
