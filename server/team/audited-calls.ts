import type { MethodName } from '../../shared/protocol/methods';
import type { AuditDetails } from '../store/team-audit-table';

const LONGEST_FIELD = 254;

/** A person's private review state, and the bytes that pass through a terminal or a forward. */
const UNLOGGED: readonly MethodName[] = [
  'lazy/diff/mark',
  'lazy/messages/read',
  'lazy/terminals/write',
  'lazy/terminals/resize',
  'lazy/forwards/connect',
  'lazy/forwards/write',
  'lazy/forwards/disconnect',
  // Its tools are logged where they run, as are those of a builder in a container.
  'lazy/mcp/request',
];

/** Params that only name or choose something. Any other text could be a body or a secret. */
const SAFE_PARAMS: Partial<Record<MethodName, readonly string[]>> = {
  'lazy/auth/remove': ['name'],
  'lazy/auth/set': ['name'],
  'lazy/config/set': ['key'],
  'lazy/conversations/remove': ['id'],
  'lazy/daemon/stop': ['when'],
  'lazy/dashboard/signOut': ['id', 'all'],
  'lazy/env/set': ['name'],
  'lazy/env/unset': ['name'],
  'lazy/memory/remove': ['name'],
  'lazy/memory/restore': ['name'],
  'lazy/memory/save': ['name'],
  'lazy/merge/batch': ['tasks'],
  'lazy/protected/decide': ['decision', 'files'],
  'lazy/protection/set': ['name'],
  'lazy/raised/decide': ['id', 'decision'],
  'lazy/settings/save': ['key', 'value'],
  'lazy/system/cleanUp': ['kind'],
  'lazy/tasks/edit': ['review'],
  'lazy/tasks/reparent': ['parent'],
  'lazy/terminals/open': ['kind'],
  'lazy/threads/post': ['intent'],
  'lazy/turns/start': ['review'],
};

/** Whether a call of a method that writes belongs in the audit log. */
export function isLogged(method: MethodName): boolean {
  return !method.startsWith('lazy/drafts/') && !UNLOGGED.includes(method);
}

/** The task that a call was about, or else the one that it made. */
export function taskNamedIn(method: MethodName, params: unknown, result: unknown): unknown {
  const named = fieldOf(params, 'task');
  if (named !== undefined || !method.startsWith('lazy/tasks/')) return named;
  return fieldOf(result, 'code');
}

/** What the audit log keeps of a call that succeeded. */
export function safeFields(method: MethodName, params: unknown, result: unknown): AuditDetails {
  if (method.startsWith('lazy/team/')) {
    const member = fieldOf(result, 'member');
    return plain({ member: fieldOf(member, 'email'), role: fieldOf(member, 'role') });
  }
  const names = SAFE_PARAMS[method] ?? [];
  return plain(Object.fromEntries(names.map((name) => [name, fieldOf(params, name)])));
}

function plain(fields: Record<string, unknown>): AuditDetails {
  const details: AuditDetails = {};
  for (const [name, given] of Object.entries(fields)) {
    const value = Array.isArray(given) ? given.join(', ') : given;
    if (typeof value === 'string') details[name] = value.slice(0, LONGEST_FIELD);
    else if (typeof value === 'number' || typeof value === 'boolean') details[name] = value;
  }
  return details;
}

function fieldOf(value: unknown, name: string): unknown {
  return value instanceof Object ? (value as Record<string, unknown>)[name] : undefined;
}
