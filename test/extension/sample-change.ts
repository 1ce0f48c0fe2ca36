import type { FileChange } from '../../shared/file-change';

/** A text file with one line edited. */
export function sampleChange(path: string, fields: Partial<FileChange> = {}): FileChange {
  return {
    ...{ path, oldPath: null, status: 'modified', kind: 'text', additions: 1, deletions: 1 },
    ...{ oldMode: '100644', newMode: '100644', oldBlob: 'old', newBlob: 'new' },
    ...fields,
  };
}
