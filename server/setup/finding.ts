import type { Params } from '../../shared/protocol/methods';
import type { Check } from '../../shared/protocol/setup';
import { problemOf, type Remedy } from '../../shared/refusal';

/** A check of the doctor's, before it has a name. */
export type Finding = Omit<Check, 'name'>;

export type Depth = Params<'lazy/system/doctor'>['depth'];

export function ok(detail: string): Finding {
  return { state: 'ok', detail, remedy: null };
}

export function warning(detail: string, remedy: Remedy): Finding {
  return { state: 'warning', detail, remedy };
}

export async function check(name: string, look: () => Finding | Promise<Finding>): Promise<Check> {
  try {
    return { name, ...(await look()) };
  } catch (error) {
    const { code, message, remedy } = problemOf(error);
    // Everything but a turn works without a credential, and everything but a browser without a port.
    return {
      name,
      state: ['missing_credential', 'no_dashboard_port'].includes(code) ? 'warning' : 'failed',
      detail: message,
      remedy,
    };
  }
}
