import { SYSTEM } from '../../../shared/call';
import { NEW_ROUND, taskLane } from '../../../shared/jobs';
import { type Problem, problemOf } from '../../../shared/refusal';
import type { ReviewSource } from '../../../shared/review';
import { legalActions } from '../../../shared/task-actions';
import type { ConfigFile } from '../../config/config-file';
import type { Repository } from '../../git/repository';
import type { JobQueue, JobRun } from '../../jobs/queue';
import type { Job } from '../../store/job-table';
import type { Review } from '../../store/review-table';
import type { Store } from '../../store/store';
import { changeRange } from '../../tasks/change-range';
import { countTurn, turnRefusal } from '../../tasks/clusters/turn-caps';
import { withCurrentHead, type WorkspaceOf } from '../../tasks/current-head';
import { chargeTo, payerFor } from '../../tasks/payer';
import { isStoppedByPerson } from '../../tasks/stop';
import type { RunReadingTurn } from '../../turns/reading-turn';
import type { Admission } from '../../usage/limits/admission';
import { isUnpaid } from '../../usage/payers/standing';
import { reviewPrompt } from './review-prompt';

interface Collaborators {
  store: Store;
  queue: JobQueue;
  admission: Admission;
  configFile: ConfigFile;
  repository: Repository;
  workspaceOf: WorkspaceOf;
  runReadingTurn: RunReadingTurn;
}

const LIMITS_MET = ['usage_limit', 'task_budget_spent', 'daily_budget_spent'];

/** One agent review. However it goes it leaves a record, and a review that is of no use is failed. */
export async function reviewJob(
  collaborators: Collaborators,
  job: Job<'review'>,
  run: JobRun,
): Promise<void> {
  const { store, admission, configFile, repository } = collaborators;
  // One of lazy's own waits for a limit, as the turns of its round do.
  const { round } = job.payload;
  if (round !== null) {
    if (!admission.admit(job, run)) return;
    run.answer();
  }
  const waitsFor = ({ code }: Problem): boolean => {
    if (round === null || !LIMITS_MET.includes(code)) return false;
    // The provider has had its say on a person's try.
    const payload = { ...job.payload, round: { ...round, ignoresPause: undefined } };
    run.amend(payload);
    return !admission.admit({ ...job, payload }, run);
  };
  const settings = configFile.read().config.review;
  const task = store.tasks.get(job.task);
  const isSelfReview = (task.reviewMode ?? settings.mode) === 'low_high';
  const automatic: ReviewSource = isSelfReview ? 'low_high' : 'separate';
  const source = round === null ? 'requested' : automatic;

  const payer = payerFor(store, task.id, job.actor);

  const record = (turn: number | null, failure: string | null): Review => {
    const head = store.tasks.get(task.id).head ?? '';
    return store.reviews.end({ task: task.id, turn, source, head, failure, actor: job.actor });
  };
  const conclude = (turn: number | null, failure: string | null, problem: Problem | null): void => {
    const review = record(turn, failure);
    // Whoever cancelled the job decides what the task becomes.
    if (run.signal.reason !== 'cancelled') {
      const unpaid = payer !== null && problem !== null && isUnpaid(problem) ? problem : undefined;
      goOn(collaborators, job, review, unpaid);
    }
    run.finish();
  };
  try {
    const range = await changeRange(repository, await withCurrentHead(collaborators, task));
    if (range === null) throw new Error(`${task.code} has no branch to review.`);
    await collaborators.runReadingTurn(
      {
        task: task.id,
        kind: 'review',
        payer,
        prompt: await reviewPrompt(repository, range, source),
        entry: { actor: job.actor, content: `Review the work at ${range.to.slice(0, 7)}.` },
        session: source === 'low_high' ? 'own' : 'fresh',
        effort: settings.review_effort,
        ignoresPause: round?.ignoresPause,
        record: () => Promise.resolve(''),
        onEnd({ turn, problem }) {
          if (problem !== null && waitsFor(problem)) return;
          const silence = store.reviews.hasSubmission(task.id, turn)
            ? null
            : 'The reviewer submitted nothing.';
          conclude(turn, problem?.message ?? silence, problem);
        },
      },
      run,
    );
  } catch (error) {
    if (run.signal.reason === 'shutdown') throw error;
    if (!run.signal.aborted && waitsFor(problemOf(error))) return;
    const cause = run.signal.aborted ? 'It was stopped.' : problemOf(error).message;
    await run.insist(() => store.transaction(() => conclude(null, cause, problemOf(error))));
  }
}

function goOn(
  collaborators: Collaborators,
  job: Job<'review'>,
  review: Review,
  unpaid?: Problem,
): void {
  const { store, queue } = collaborators;
  const { round, autoFix } = job.payload;
  const next = {
    task: job.task,
    lane: taskLane(job.task),
    actor: SYSTEM,
    onBehalfOf: job.onBehalfOf,
  };
  if (round !== null) {
    queue.enqueue({ ...next, kind: 'follow_up', payload: { round, review: review.id, unpaid } });
    return;
  }
  const task = store.tasks.get(job.task);
  const isIdle = task.waiting === null && legalActions(task).includes('resume');
  if (!autoFix || !isIdle || review.submission?.verdict !== 'needs_work') return;
  if (job.actor.kind === 'agent' && isStoppedByPerson(store, task)) return;
  if (turnRefusal(collaborators, task, 'unblock', job.actor) !== null) return;
  countTurn(store, task, 'unblock', job.actor);
  chargeTo(store, task.id, job.actor);
  const by = { actor: job.actor, reason: 'Fixing what the review found' };
  store.tasks.transition(task.id, 'working', by, {
    problem: null,
    stopReason: null,
    deferral: null,
  });
  const payload = { errand: 'unblock', round: { ...NEW_ROUND, fixes: 1 }, failures: {} } as const;
  // The person asked for this turn, so it is their unblock, and carries what they have queued.
  queue.enqueue({ ...next, actor: job.actor, kind: 'turn', payload });
}
