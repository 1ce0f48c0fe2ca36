import { SYSTEM } from '../../../shared/call';
import type { TaskId } from '../../../shared/ids';
import { taskLane } from '../../../shared/jobs';
import { problemOf } from '../../../shared/refusal';
import { ENDED, restingStatus } from '../../../shared/task-status';
import type { ConfigFile } from '../../config/config-file';
import type { Log } from '../../home/log';
import type { JobQueue, JobRun } from '../../jobs/queue';
import type { Job } from '../../store/job-table';
import type { Store } from '../../store/store';
import { hasSubtasksOut } from '../../tasks/clusters/subtasks';
import { claimWake } from '../../tasks/clusters/turn-caps';
import { unfinishedMerge } from '../../tasks/end-merge';
import { pendingMergeProblem, reportSync, startWaitingSyncs } from '../../tasks/pending-merge';
import { sleepUntilSubtask } from '../../turns/clusters/wake';
import { type PostTurnCollaborators, runPostTurn } from '../../turns/post-turn';
import { prepareChangeList } from '../diff/change-list';
import { refreshProtected } from '../protected/protected-files';
import { nextStep } from './next-step';
import { type NudgeCollaborators, reminders } from './nudge-courier';

type SurveyCollaborators = Parameters<typeof prepareChangeList>[0] &
  Parameters<typeof refreshProtected>[0] & { store: Store; log: Log };

type Collaborators = SurveyCollaborators &
  PostTurnCollaborators &
  NudgeCollaborators & { queue: JobQueue; configFile: ConfigFile };

/** Prepares what a reviewer will ask for first. Whoever needs it later works it out again. */
export async function survey(collaborators: SurveyCollaborators, id: TaskId): Promise<void> {
  const task = collaborators.store.tasks.get(id);
  if (task.base === null || ENDED.includes(task.status)) return;
  try {
    await prepareChangeList(collaborators, task);
    await refreshProtected(collaborators, task);
  } catch (error) {
    collaborators.log.error(`The change of ${task.code} could not be surveyed`, error);
  }
}

/** Keeps a working task going through lazy's own follow-ups, and then lets it rest. */
export async function followUpJob(
  collaborators: Collaborators,
  job: Job<'follow_up'>,
  run: JobRun,
): Promise<void> {
  const { store, queue, configFile } = collaborators;
  const { round, review, rest } = job.payload;
  const id = job.task;
  let isNudgeDue = false;
  let failure = job.payload.unpaid;
  const merge = await unfinishedMerge(collaborators, store.tasks.get(id));
  if (merge !== null) {
    failure =
      pendingMergeProblem(store, { ...store.tasks.get(id), status: 'blocked' }) ?? undefined;
    await survey(collaborators, id);
  } else if (review === null && rest === undefined) {
    failure = (await runPostTurn(collaborators, id, run)) ?? undefined;
    await survey(collaborators, id);
    try {
      isNudgeDue =
        !round.isNudged && (await reminders(collaborators, store.tasks.get(id))).length > 0;
    } catch (error) {
      // A worktree that cannot be read is for a person to see, not for lazy to try for ever.
      failure ??= problemOf(error);
    }
  }

  store.transaction(() => {
    const task = store.tasks.get(id);
    if (run.signal.reason === 'cancelled' || task.status !== 'working') return;
    // A sync has had a conflict meanwhile, and its turn gets a follow-up of its own.
    if (queue.has(id, 'turn')) return;
    const { config } = configFile.read();
    const reviewed = store.reviews.ofTask(id).find((each) => each.id === review);
    const next = nextStep({
      round,
      verdict: reviewed === undefined ? null : (reviewed.submission?.verdict ?? 'failed'),
      isHalted: task.stopReason !== null || failure !== undefined || rest !== undefined,
      // A sync does not set a cluster going that was at rest.
      hasSubtasksOut:
        hasSubtasksOut(store, task) && store.turns.find(id, task.turnCount)?.kind !== 'sync',
      isNudgeDue,
      isReadyForReview: task.finalNote !== null && task.head !== task.base,
      mode: task.reviewMode ?? config.review.mode,
      autoFix: config.review.auto_fix,
      maxFixes: config.daemon.max_auto_turns,
    });

    run.finish();
    const common = { task: id, lane: taskLane(id), actor: SYSTEM, onBehalfOf: job.onBehalfOf };
    if (next.step === 'rest') {
      const reason = rest?.reason ?? next.reason;
      // Before it rests, so that whoever waits for the task finds it up to date.
      if (rest === undefined && failure === undefined && startWaitingSyncs(collaborators, id)) {
        queue.enqueue({
          ...common,
          kind: 'follow_up',
          payload: { round, review, rest: { reason } },
        });
        return;
      }
      const by = { actor: SYSTEM, reason };
      store.tasks.transition(id, restingStatus(task), by, { problem: failure });
      if (failure && round.isAutomaticSync) reportSync(collaborators, task, failure);
    } else if (next.step === 'wake') {
      const problem = claimWake(collaborators, task);
      if (problem === null) sleepUntilSubtask(collaborators, job, next.round);
      else
        store.tasks.transition(
          id,
          restingStatus(task),
          { actor: SYSTEM, reason: problem.message },
          { problem },
        );
    } else if (next.step === 'review') {
      queue.enqueue({ ...common, kind: 'review', payload: { round: next.round, autoFix: false } });
    } else {
      if (next.step === 'fix' && task.pullRequest?.state === 'open') store.tasks.countAutoTurn(id);
      queue.enqueue({
        ...common,
        kind: 'turn',
        payload: { errand: next.step, round: next.round, failures: {} },
      });
    }
  });
}
