import { isTable, type TomlTable, valueAt } from './key-path';
import { nearestKey } from './known-keys';

/** Settings that hold work back. With one of them misspelt, the work would land unguarded. */
const GUARDS: readonly string[] = [
  'automation.accept_check',
  'permissions.protected',
  'protection.protected_branches',
  'protection.protected_tasks',
  'proxy.policy.deny_path_globs',
];

/** The key, at or in an unknown one, that was probably meant to set a guard that is not set. */
export function guardSlip(
  document: TomlTable,
  unknown: string[],
  setKeys: readonly string[],
): string[] | null {
  const value = valueAt(document, unknown);
  const paths = isTable(value) ? Object.keys(value).map((key) => [...unknown, key]) : [unknown];
  const unset = GUARDS.filter((guard) => !setKeys.includes(guard));
  return paths.find((path) => unset.includes(nearestKey(path) ?? '')) ?? null;
}
