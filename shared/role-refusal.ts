import type { Problem } from './refusal';
import { type Clearance, isCleared, type Role } from './team';

/** Why `role` is not enough for `what`, which begins a sentence. Null if it is. */
export function roleProblem(role: Role, needed: Clearance, what: string): Problem | null {
  if (isCleared(role, needed)) return null;
  if (needed === 'server') return serverOnly(what);
  return {
    code: 'role_required',
    message: `${what} needs the ${needed} role, and yours is ${role}.`,
    remedy: {
      next: `Ask an admin to do it, or to give you the ${needed} role.`,
      command: 'lazy team list',
    },
  };
}

/** `command` is for the server, so it is not the remedy's, which a client would offer to run. */
export function serverOnly(what: string, command?: string): Problem {
  const how = command === undefined ? 'do it' : `run "${command}"`;
  return {
    code: 'server_only',
    message: `${what} is for the server's own terminal, whatever your role.`,
    remedy: { next: `Ask whoever runs the server to ${how} there, in the project's folder.` },
  };
}

export function isRoleProblem({ code }: Pick<Problem, 'code'>): boolean {
  return code === 'role_required' || code === 'server_only';
}
