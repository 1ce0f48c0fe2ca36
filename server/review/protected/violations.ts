import { createHash } from 'node:crypto';
import type { FileChange } from '../../../shared/file-change';
import type { RepoPath } from '../../../shared/ids';
import type { ProtectedFile } from '../../../shared/protocol/protected';
import { pathMatcher } from '../../workspace/path-patterns';

export type ViolationKind = ProtectedFile['violation'];

export interface Violation {
  change: FileChange;
  kind: ViolationKind;
  /** Names both sides of the change. Whatever is said about the file is said about this. */
  fingerprint: string;
}

export interface Protection {
  /** These may be added to. */
  patterns: readonly string[];
  /** These decide what runs and where keys go, so an addition counts too. */
  always: readonly RepoPath[];
}

const ADDITIONS: readonly ViolationKind[] = ['added', 'extended'];

export function violationsIn(changes: readonly FileChange[], protection: Protection): Violation[] {
  const matches = pathMatcher(protection.patterns);
  return changes.flatMap((change) => {
    const kind = kindOf(change);
    // A file that is moved to a protected place is an addition there.
    const isViolation =
      isAlwaysProtected(change, protection) ||
      (!ADDITIONS.includes(kind) && matches(change.oldPath ?? change.path));
    return isViolation ? [{ change, kind, fingerprint: fingerprintOf(change) }] : [];
  });
}

/** Case is ignored, as some disks ignore it, and a link in place of a folder on the way counts. */
export function isAlwaysProtected({ path, oldPath }: FileChange, { always }: Protection): boolean {
  const asFolder = (name: RepoPath): string => `${name.toLowerCase()}/`;
  const names = (oldPath === null ? [path] : [path, oldPath]).map(asFolder);
  return always
    .map(asFolder)
    .some((file) => names.some((name) => name.startsWith(file) || file.startsWith(name)));
}

export function fingerprintOf(change: FileChange): string {
  const { path, pathBase64, oldPath, oldMode, oldBlob, newMode, newBlob } = change;
  const facts = [pathBase64 ?? path, oldPath, oldMode, oldBlob, newMode, newBlob];
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex');
}

function kindOf({ status, oldMode, newMode, deletions }: FileChange): ViolationKind {
  if (status === 'type_changed') return 'type';
  if (status !== 'modified') return status;
  if (deletions === 0) return oldMode === newMode ? 'extended' : 'mode';
  return 'changed';
}
