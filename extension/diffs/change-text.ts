import { posix } from 'node:path';
import { lineCounts, modeChange } from '../../shared/change-wording';
import type { DiffScope } from '../../shared/diff-document';
import type { FileChange } from '../../shared/file-change';
import { fileName } from '../../shared/plain-text';
import type { Comparison } from './change-lists';

export function scopeName(scope: DiffScope): string {
  switch (scope.kind) {
    case 'branch':
      return 'whole branch';
    case 'since_review':
      return 'since my last review';
    case 'turn':
      return `turn ${scope.turn}`;
    case 'region':
      return `region ${scope.region}`;
  }
}

/** A rename gives both names, with their folders if only those differ. */
export function shortName({ path, oldPath }: FileChange): string {
  const name = posix.basename(path);
  if (oldPath === null) return fileName(name);
  const isInPlace = posix.dirname(oldPath) === posix.dirname(path);
  const oldName = posix.basename(oldPath);
  const isMoveOnly = !isInPlace && oldName === name;
  return fileName(isMoveOnly ? `${oldPath} → ${path}` : `${oldName} → ${name}`);
}

/** The size of the change in lines, or what kind of file has none. */
export function extentOf(change: FileChange): string[] {
  const kind = change.kind === 'link' ? 'symbolic link' : change.kind;
  const lines = change.oldBlob === change.newBlob ? null : lineCounts([change]);
  const extent = change.kind === 'text' && change.additions !== null ? lines : kind;
  return [extent, modeChange(change)].filter((part) => part !== null);
}

export function diffTitle({ task, scope }: Comparison, change: FileChange): string {
  const facts = [
    task,
    scope.kind === 'branch' ? null : scopeName(scope),
    change.status === 'added' || change.status === 'deleted' ? change.status : null,
    modeChange(change),
  ];
  return `${shortName(change)} (${facts.filter((fact) => fact !== null).join(', ')})`;
}

/** A tab of pictures is known only by its title, so no two may share one. */
export function pictureTitle(comparison: Comparison, change: FileChange): string {
  const folder = posix.dirname(change.path);
  const place = folder === '.' ? '' : ` in ${fileName(folder)}`;
  return `${diffTitle(comparison, change)}${place} @ ${comparison.to.slice(0, 7)}`;
}

/** Names the head, since nothing else in a multi-file diff does. */
export function changesTitle({ task, scope, to }: Comparison): string {
  return `${task} @ ${to.slice(0, 7)}${scope.kind === 'branch' ? '' : `, ${scopeName(scope)}`}`;
}
