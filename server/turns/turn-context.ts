import type { CommitId } from '../../shared/ids';
import type { ReportProgress } from '../../shared/progress';
import type { JobRun } from '../jobs/queue';
import type { Environment } from '../runner/environment';
import type { Task } from '../store/task-table';
import type { Workspace } from '../workspace/workspace';
import type { OutputWriter } from './output-log';
import type { TurnPlan } from './turn-plan';

/** What every step of one turn is given. */
export interface TurnContext {
  /** As it was when the turn's job began. */
  task: Task;
  plan: TurnPlan;
  signal: AbortSignal;
  /** A person had it run although its account is paused. */
  ignoresPause?: boolean | undefined;
  /** Goes to the caller, if one is still there, and to the task's output log. */
  progress: ReportProgress;
  output: OutputWriter;
}

/** As much of that as it takes to open an environment, which needs no agent and no credential. */
export interface PlaceContext extends Pick<TurnContext, 'task' | 'signal' | 'progress'> {
  plan: Pick<TurnPlan, 'config'>;
}

/** A worktree, and a running environment around it. */
export interface Workplace {
  workspace: Workspace;
  environment: Environment;
  runnerFingerprint: string;
  /** A folder for files that the agent can read and not change, as the host and as the agent see it. */
  attachments: { onHost: string; forAgent: string };
  /** The branch's head that the agent starts from. */
  head: CommitId;
  /** Lets the environment go idle. */
  release(): void;
}

export function progressTo(run: Pick<JobRun, 'progress'>, output: OutputWriter): ReportProgress {
  return (event) => {
    run.progress(event);
    if (event.kind === 'output') output.write(`${event.message}\n`);
    else output.note(event.message);
  };
}
