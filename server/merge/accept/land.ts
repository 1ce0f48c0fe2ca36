import { targetLane, taskLane } from '../../../shared/jobs';
import { type Problem, problemOf } from '../../../shared/refusal';
import { isActive } from '../../../shared/task-status';
import { FAILURES_BEFORE_MESSAGE } from '../../jobs/back-off';
import type { JobQueue, JobRun } from '../../jobs/queue';
import type { Accept } from '../../store/accept-table';
import type { Job } from '../../store/job-table';
import type { Task } from '../../store/task-table';
import { noticeHandCommits } from '../../tasks/hand-commits';
import { parentOf } from '../../tasks/tree';
import { attemptLanding } from '../recovery/attempt-landing';
import { withAttempt } from '../recovery/attempts';
import { handBack, tellOfAccept } from '../recovery/hand-back';
import { repair } from '../recovery/outcome';
import { recordLanding } from '../recovery/record-landing';
import type { PublishCollaborators } from './squash-and-publish';
import { treeGates } from './tree-gates';
import { withParentHeld } from '../trees/parent-hold';

type Collaborators = PublishCollaborators & { queue: JobQueue };

/** The accept job. It holds the target's lane, and takes the task's, then its parent's. */
export function land(collaborators: Collaborators, job: Job<'accept'>, run: JobRun): Promise<void> {
  const { store, queue } = collaborators;
  return queue.hold(taskLane(job.task), async () => {
    await noticeAcceptedCommits(collaborators, job);
    const task = store.tasks.get(job.task);
    const accept = store.accepts.get(job.payload.accept);
    if (accept.state !== 'pending') return;
    if (task.status === 'zombie') return completeZombie(collaborators, task, accept, run);

    // The parent may have begun a turn since, which can hold its lane for hours.
    const [problem] =
      job.lane === targetLane(task.target) ? treeGates(store, task, accept.actor) : [moved(task)];
    if (problem !== undefined && accept.squash === null) {
      handBack(collaborators, accept, problem, run);
      return;
    }
    const obstacle = await withParentHeld(collaborators, task, accept, () =>
      landHeld(collaborators, job, run),
    );
    if (obstacle !== null) handBack(collaborators, accept, obstacle, run);
  });
}

/** Commits that came after the accept do not land, and are reported as left behind instead. */
async function noticeAcceptedCommits(
  collaborators: Collaborators,
  job: Job<'accept'>,
): Promise<void> {
  const { store, repository } = collaborators;
  const { head } = store.accepts.get(job.payload.accept);
  const { branch, recordedHead } = store.tasks.get(job.task);
  if (head === recordedHead || head !== (await repository.branchTip(branch))) return;
  await noticeHandCommits(collaborators, job.task, head);
}

async function landHeld(
  collaborators: Collaborators,
  job: Job<'accept'>,
  run: JobRun,
): Promise<void> {
  const { store } = collaborators;
  const accept = store.accepts.get(job.payload.accept);
  if (accept.state !== 'pending') return;
  try {
    await withAttempt(store, accept, run, async (allowance) => {
      const task = asAccepted(store.tasks.get(job.task), accept);
      const verdict = await attemptLanding(collaborators, task, accept, allowance, run);
      if (verdict.kind === 'landed') await recordLanding(collaborators, task, accept, verdict, run);
      else handBack(collaborators, accept, verdict.problem, run);
    });
  } catch (error) {
    // It was taken out of the queue.
    if (store.accepts.get(accept.id).state !== 'pending') return;
    if (!run.signal.aborted) noteSetback(collaborators, job, problemOf(error));
    throw error;
  }
}

/** The task stays `merging`, and the job runs again. */
function noteSetback(collaborators: Collaborators, job: Job<'accept'>, problem: Problem): void {
  const task = collaborators.store.tasks.update(job.task, { problem });
  if (job.attempts + 1 < FAILURES_BEFORE_MESSAGE) return;
  const title = `The accept of ${task.code} is stuck, and holds up others on ${task.target}`;
  tellOfAccept(collaborators, task, title, problem);
}

/** Its work was seen on the target, so nothing can stand in the way. */
async function completeZombie(
  collaborators: Collaborators,
  task: Task,
  accept: Accept,
  run: JobRun,
): Promise<void> {
  const { store } = collaborators;
  const parent = parentOf(store, task);
  let trouble: Problem | undefined;
  // A git process that outlived its daemon leaves lazy's lock behind.
  if (store.accepts.givenUp(task.id).length > 0 && (parent === null || !isActive(parent))) {
    try {
      await withParentHeld(collaborators, task, accept, async () => {
        await repair(collaborators, task, accept.id, run.progress);
      });
    } catch (error) {
      trouble = problemOf(error);
    }
  }
  await recordLanding(collaborators, task, accept, { trouble }, run);
}

/**
 * A sync that was under way when the accept was stored has moved the base beyond the accepted
 * head. Against that base, the squash would take back everything that the sync brought in.
 */
function asAccepted(task: Task, { head, base }: Accept): Task {
  return task.head === head ? task : { ...task, head, base: base ?? task.base };
}

function moved({ code, target }: Task): Problem {
  return {
    code: 'target_changed',
    message: `${code} was moved onto ${target} while its accept was queued.`,
    remedy: {
      next: 'Accept again, if that is where it should land.',
      command: `lazy accept ${code}`,
    },
  };
}
