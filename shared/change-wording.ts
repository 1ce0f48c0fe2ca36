import type { FileChange } from './file-change';

export const STATUS_NAMES: Record<FileChange['status'], string> = {
  added: 'Added',
  modified: 'Modified',
  deleted: 'Deleted',
  renamed: 'Renamed',
  type_changed: 'Type changed',
};

export function lineCounts(files: readonly Pick<FileChange, 'additions' | 'deletions'>[]): string {
  const sum = (side: 'additions' | 'deletions'): string =>
    files.reduce((total, file) => total + (file[side] ?? 0), 0).toLocaleString('en');
  return `+${sum('additions')} −${sum('deletions')}`;
}

export function modeChange({ status, oldMode, newMode }: FileChange): string | null {
  if (status === 'type_changed' || oldMode === null || newMode === null) return null;
  if (oldMode === newMode) return null;
  return newMode === '100755' ? 'now executable' : 'no longer executable';
}
