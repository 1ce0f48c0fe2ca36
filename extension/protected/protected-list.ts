import type { RepoPath } from '../../shared/ids';
import type { ProtectedFile } from '../../shared/protocol/protected';
import { TaskReader } from '../comments/task-reader';
import type { Project } from '../connection/project';
import type { TaskRef } from '../task-ref';

/** The protected files that one task changes. */
export class ProtectedList extends TaskReader {
  files: ReadonlyMap<RepoPath, ProtectedFile> = new Map();

  constructor(project: Project, ref: TaskRef, onChange: () => void) {
    super(project, ref, ['protected', 'config'], onChange);
  }

  protected async read(): Promise<void> {
    const client = await this.project.client();
    const files = await client.all('lazy/protected/list', { task: this.ref.task });
    this.files = new Map(files.map((file) => [file.path, file]));
  }
}
