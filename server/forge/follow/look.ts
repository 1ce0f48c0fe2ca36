import type { ConfigFile } from '../../config/config-file';
import type { Log } from '../../home/log';
import type { JobQueue } from '../../jobs/queue';
import type { PullRequest } from '../../store/pull-request-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import type { ForgeRequest } from '../drivers/forge';
import type { ForgeConnection, Forges } from '../forges';

export interface LookCollaborators {
  store: Store;
  queue: JobQueue;
  configFile: ConfigFile;
  forges: Forges;
  log: Log;
}

/** One look at a request. It holds the task's forge lane, and no other. */
export interface Look extends ForgeConnection {
  /** These two are read afresh, since local work goes on during a look. */
  task(): Task;
  request(): PullRequest;
  /** The request as the forge has it. A step that changes it there puts the result here. */
  seen: ForgeRequest;
  signal: AbortSignal;
}

/** It has to be repeatable. What it throws becomes the request's `problem`, and the next step runs. */
export type Step<Collaborators> = (collaborators: Collaborators, look: Look) => Promise<void>;
