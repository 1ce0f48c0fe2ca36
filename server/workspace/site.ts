import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { BranchName, TaskId } from '../../shared/ids';
import { taskGitDir } from '../git/checkouts';
import type { Repository } from '../git/repository';

export interface WorkspaceOptions {
  task: TaskId;
  branch: BranchName;
  /** The worktree's folder. */
  path: string;
  /** A host folder for this task that no agent can write to. */
  stateDir: string;
}

/** Where everything of one task's workspace is. */
export class Site {
  readonly task: TaskId;
  readonly branch: BranchName;
  readonly path: string;
  /** Known from the task alone, because the worktree's own `.git` cannot be trusted. */
  readonly gitDir: string;
  /** Holds the files below, and goes when the worktree does. */
  readonly state: string;
  /** Present while the folder is half made or half removed, and so holds nothing to keep. */
  readonly disposableMark: string;
  /** The commit at which this workspace made its branch. */
  readonly startRecord: string;
  /** The paths that `worktree.include` copied in. */
  readonly includedRecord: string;
  /** Which unfinished merge the files hold, and whether all of it has been written. */
  readonly mergeRecord: string;
  /** The read-only git dir that a container sees. */
  readonly view: string;

  constructor(
    readonly repo: Repository,
    options: WorkspaceOptions,
  ) {
    this.task = options.task;
    this.branch = options.branch;
    this.path = options.path;
    this.gitDir = taskGitDir(repo, options.task);
    this.state = join(options.stateDir, 'git');
    this.disposableMark = join(this.state, 'disposable');
    this.startRecord = join(this.state, 'started-at');
    this.includedRecord = join(this.state, 'included');
    this.mergeRecord = join(this.state, 'merge');
    this.view = join(this.state, 'view');
  }

  /** A file of lazy's own about the submodule at `path`. */
  submoduleRecord(path: string, kind: 'index' | 'objects'): string {
    const name = createHash('sha256').update(path).digest('hex').slice(0, 16);
    return join(this.state, `submodule-${name}.${kind}`);
  }
}
