import { nearestName } from '../../shared/nearest-name';
import { isTable, type KeyPath, type TomlTable, valueAt } from './key-path';
import { nearestKey } from './known-keys';

/** Settings that hold work back. With one of them misspelt, the work would go on unguarded. */
const GUARDS = [
  'automation.accept_check',
  'permissions.protected',
  'protection.protected_branches',
  'protection.protected_tasks',
  'proxy.policy.deny_path_globs',
  'proxy.policy.egress_allowlist',
] as const;

/** No guard lies under more tables than this. */
const DEEPEST = 2;

export type Guard = (typeof GUARDS)[number];

export interface GuardSlip {
  path: KeyPath;
  guard: Guard;
}

/** The keys, at or in an unknown one, that were probably meant to set a guard that is not set. */
export function guardSlips(
  document: TomlTable,
  unknown: KeyPath,
  setKeys: readonly string[],
): GuardSlip[] {
  const unset = GUARDS.filter((guard) => !setKeys.includes(guard));
  return keysIn(document, unknown, DEEPEST).flatMap((path) => {
    const nearest = nearestKey(path.map(String));
    const guard = unset.find((one) => one === nearest || isNamedLike(one, String(path.at(-1))));
    return guard === undefined ? [] : [{ path, guard }];
  });
}

function keysIn(document: TomlTable, path: KeyPath, levels: number): KeyPath[] {
  const value = valueAt(document, path);
  if (levels === 0 || !isTable(value)) return [path];
  return Object.keys(value).flatMap((key) => keysIn(document, [...path, key], levels - 1));
}

/** Whether the name alone tells, whichever table it is in. "protected" is too common a word. */
function isNamedLike(guard: Guard, name: string): boolean {
  if (guard === 'permissions.protected') return false;
  if (guard === 'proxy.policy.egress_allowlist' && /^egress/i.test(name)) return true;
  return nearestName(name, guard.split('.').slice(-1)) !== undefined;
}
