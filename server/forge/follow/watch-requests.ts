import type { TaskId } from '../../../shared/ids';
import { isOccupied } from '../../../shared/task-actions';
import type { Change } from '../../../shared/wire';
import type { StoredCredentials } from '../../home/stored-credentials';
import type { Task } from '../../store/task-table';
import { watchFiles } from '../../usage/limits/file-watch';
import { followNow, followSoon, isFollowed } from './follow-soon';
import type { LookCollaborators } from './look';

type Collaborators = LookCollaborators & { storedCredentials: StoredCredentials };

/** An editor may empty a file before it writes it. */
const SETTLE_MS = 200;

/** Gives each open request its job, and makes that due when it has work. Returns the way to stop. */
export function beginWatchingRequests(collaborators: Collaborators): () => void {
  const watch = new RequestWatch(collaborators);
  return () => watch.stop();
}

class RequestWatch {
  /** What matters of each followed task, as it last was. */
  private readonly standings = new Map<TaskId, string>();
  private readonly stopListening: () => void;
  private stopWatchingFiles: (() => void) | null = null;
  private settling: NodeJS.Timeout | undefined;

  constructor(private readonly collaborators: Collaborators) {
    const { store } = collaborators;
    this.stopListening = store.onChange((changes) =>
      this.safely(() => changes.forEach((change) => this.notice(change))),
    );
    this.safely(() => store.pullRequests.open().forEach(({ task }) => this.noticeTask(task)));
  }

  stop(): void {
    this.stopListening();
    clearTimeout(this.settling);
    this.stopWatchingFiles?.();
  }

  private notice({ area, task }: Change): void {
    if (area === 'config' || area === 'auth') this.followAll();
    if (task === null) return;
    const id = task as TaskId;
    if (area === 'task') this.noticeTask(id);
    if (area === 'report' && this.standings.has(id)) followSoon(this.collaborators, id);
  }

  private noticeTask(id: TaskId): void {
    const task = this.collaborators.store.tasks.get(id);
    const standing = isFollowed(task) ? standingOf(task) : undefined;
    if (standing === this.standings.get(id)) return;
    if (standing === undefined) {
      this.standings.delete(id);
      // Its job clears up and ends.
      this.collaborators.queue.hurry(id, 'follow_request');
    } else {
      this.standings.set(id, standing);
      followSoon(this.collaborators, id);
    }
    this.watchFilesWhileFollowing();
  }

  /** Past a rate limit too, since another token or address has a limit of its own. */
  private followAll(): void {
    for (const id of this.standings.keys()) followNow(this.collaborators, id);
  }

  private watchFilesWhileFollowing(): void {
    const { configFile, storedCredentials } = this.collaborators;
    if (this.standings.size > 0) {
      const files = [configFile.path, ...storedCredentials.paths];
      this.stopWatchingFiles ??= watchFiles(files, () => {
        clearTimeout(this.settling);
        this.settling = setTimeout(() => this.safely(() => this.followAll()), SETTLE_MS);
      });
    } else {
      this.stopWatchingFiles?.();
      this.stopWatchingFiles = null;
    }
  }

  /** The write that is being told of has been committed, and must not seem to have failed. */
  private safely(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.collaborators.log.error('A look at a pull request could not be brought forward', error);
    }
  }
}

function standingOf(task: Task): string {
  const { pullRequest, head, target, status, goal, finalNote } = task;
  return JSON.stringify([pullRequest?.id, head, target, status, goal, finalNote, isOccupied(task)]);
}
