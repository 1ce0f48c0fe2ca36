import type { DiffDocument, DiffScope } from '../../shared/diff-document';
import type { FileChange } from '../../shared/file-change';
import type { CommitId, RepoPath } from '../../shared/ids';
import type { Input, Result } from '../../shared/protocol/methods';
import { RecentValues } from '../../shared/recent-values';
import type { Projects } from '../connection/projects';
import type { TaskRef } from '../task-ref';
import { fileKey } from '../../shared/file-key';

/** What a diff compares, and on whose behalf. */
export interface Comparison extends TaskRef {
  scope: DiffScope;
  from: CommitId;
  to: CommitId;
}

export interface ChangeList extends Comparison {
  files: readonly FileChange[];
  /** Where the reviewed work and a later sync disagreed. */
  conflicts: readonly RepoPath[];
  reviewed: Result<'lazy/diff/files'>['reviewed'];
}

const FILES_KEPT = 30_000;

/** The files of tasks' changes. What lies between two commits never changes, so it is kept. */
export class ChangeLists {
  private readonly byRange = new RecentValues<Map<string, FileChange>>(
    FILES_KEPT,
    ({ size }) => size + 1,
  );

  constructor(private readonly projects: Projects) {}

  async latest({ project, task }: TaskRef, scope: DiffScope): Promise<ChangeList> {
    const asked = { task, ...scopeParams(scope) };
    const client = await this.projects.get(project).client();
    const { items, next, from, to, conflicts, reviewed } = await client.call(
      'lazy/diff/files',
      asked,
    );
    const files = [...items];
    for (let cursor = next; cursor !== null;) {
      const page = await client.call('lazy/diff/files', { ...asked, range: { from, to }, cursor });
      files.push(...page.items);
      cursor = page.next;
    }
    const list = { project, task, scope, from, to, files, conflicts, reviewed };
    if (scope.kind !== 'region') await this.indexOf(list, () => Promise.resolve(files));
    return list;
  }

  /** Null for a file that the comparison leaves as it was. */
  async changeOf(document: DiffDocument): Promise<FileChange | null> {
    const { file: path, pathBase64 } = document;
    return (await this.between(document)).get(fileKey({ path, pathBase64 })) ?? null;
  }

  /** Every file that differs between the two commits, by `fileKey`. */
  between(comparison: Comparison): Promise<ReadonlyMap<string, FileChange>> {
    const { project, task, from, to } = comparison;
    return this.indexOf(comparison, async () => {
      const client = await this.projects.get(project).client();
      return client.all('lazy/diff/files', { task, range: { from, to } });
    });
  }

  private indexOf(
    { from, to }: Comparison,
    load: () => Promise<readonly FileChange[]>,
  ): Promise<Map<string, FileChange>> {
    return this.byRange.get(
      `${from} ${to}`,
      async () => new Map((await load()).map((change) => [fileKey(change), change])),
    );
  }
}

function scopeParams(scope: DiffScope): Omit<Input<'lazy/diff/files'>, 'task'> {
  switch (scope.kind) {
    case 'branch':
      return {};
    case 'since_review':
      return { sinceReview: true };
    case 'turn':
      return { turn: scope.turn };
    case 'region':
      return { region: scope.region };
  }
}
