import { makePrivateFolder, type ProjectLayout } from './layout';
import { readOptionalFile } from './optional-file';
import { replaceFile } from './replace-file';

/** Where the project's repository was last seen. */
export interface ProjectRecord {
  root: string;
  commonDir: string;
}

export function readProjectRecord(layout: ProjectLayout): ProjectRecord | null {
  const text = readOptionalFile(layout.record);
  try {
    const { root, commonDir } = JSON.parse(text ?? '{}') as Partial<ProjectRecord>;
    return typeof root === 'string' && typeof commonDir === 'string' ? { root, commonDir } : null;
  } catch {
    // A damaged record is as good as none: the next client in the repository writes it again.
    return null;
  }
}

export function writeProjectRecord(layout: ProjectLayout, record: ProjectRecord): void {
  makePrivateFolder(layout.folder);
  replaceFile(layout.record, `${JSON.stringify(record)}\n`, 0o600);
}
