import { type Call, isModel } from '../../../shared/call';
import { taskLane } from '../../../shared/jobs';
import type { Params, Result } from '../../../shared/protocol/methods';
import type { ReviewView } from '../../../shared/protocol/reviews';
import { Refusal } from '../../../shared/refusal';
import type { ConfigFile } from '../../config/config-file';
import type { JobQueue } from '../../jobs/queue';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { withCurrentHead, type WorkspaceOf } from '../../tasks/current-head';
import { findTask, findTaskTo } from '../../tasks/find-task';
import { payerFor } from '../../tasks/payer';
import { actorFields, isoTime } from '../../tasks/summary';
import { planTurn } from '../../turns/turn-plan';
import type { Meter } from '../../usage/limits/meter';
import type { Payers } from '../../usage/payers/payers';
import { holdsAccept, openReview } from './standing';

const REVIEWS_PER_PAGE = 20;

interface Collaborators {
  store: Store;
  queue: JobQueue;
  meter: Meter;
  configFile: ConfigFile;
  payers: Payers;
  workspaceOf: WorkspaceOf;
}

export async function requestReview(
  collaborators: Collaborators,
  params: Params<'lazy/reviews/run'>,
  call: Call,
): Promise<ReviewView> {
  const { store, queue } = collaborators;
  const { base, head } = await withCurrentHead(
    collaborators,
    findTaskTo(store, 'review', params.task),
  );
  const task = findTaskTo(store, 'review', params.task);
  const { config } = planTurn(collaborators, task, payerFor(store, task.id, call.actor));
  if (head === base) {
    throw new Refusal('no_changes', `${task.code} has no committed change to review.`, {
      next: 'See where it stands.',
      command: `lazy show ${task.code}`,
    });
  }
  collaborators.meter.requireRoom(task);
  const job = store.transaction(() => {
    if (isModel(call.actor)) requireNoneToReplace(collaborators, task);
    store.requests.claim(call);
    const payload = { round: null, autoFix: params.fix ?? config.review.auto_fix };
    return queue.enqueue({
      kind: 'review',
      task: task.id,
      lane: taskLane(task.id),
      payload,
      actor: call.actor,
    });
  });
  await queue.follow(job, call);

  const review = reviewsOf(collaborators, task).findLast(({ source }) => source === 'requested');
  if (review === undefined) throw new Error(`The review of ${task.code} left no record.`);
  return review;
}

/** The newest review is the one that counts, so asking until one is clean would open the gate. */
function requireNoneToReplace({ store, queue, configFile }: Collaborators, task: Task): void {
  if (queue.has(task.id, 'review')) {
    throw new Refusal('reader_running', `A review of ${task.code} is under way already.`, {
      next: 'Read it when it has ended.',
      command: `lazy review ${task.code} --list`,
    });
  }
  const open = openReview(store, task);
  if (open === null || !holdsAccept(open, configFile.read().config.review.gate)) return;
  const message = `The last review of ${task.code} holds its accept, and only a person can replace it with another.`;
  throw new Refusal('review_issues', message, {
    next: 'Send the findings to its agent first.',
    command: `lazy unblock ${task.code}`,
  });
}

export function listReviews(
  collaborators: Pick<Collaborators, 'store' | 'configFile'>,
  params: Params<'lazy/reviews/list'>,
): Result<'lazy/reviews/list'> {
  const all = reviewsOf(collaborators, findTask(collaborators.store, params.task));
  const start = Number(params.cursor ?? 0);
  const end = start + REVIEWS_PER_PAGE;
  return { items: all.slice(start, end), next: end < all.length ? String(end) : null };
}

function reviewsOf(
  { store, configFile }: Pick<Collaborators, 'store' | 'configFile'>,
  task: Task,
): ReviewView[] {
  const open = openReview(store, task);
  const { gate } = configFile.read().config.review;
  return store.reviews.ofTask(task.id).map(({ id, turn, source, head, submission, ...review }) => ({
    ...{ id, turn, source, head, failure: review.failure, deliveredInTurn: review.deliveredInTurn },
    verdict: submission?.verdict ?? 'failed',
    findings: submission?.findings ?? [],
    security: submission?.security ?? null,
    dataIntegrity: submission?.dataIntegrity ?? null,
    open: open?.id === id,
    holdsAccept: open?.id === id && holdsAccept(open, gate),
    at: isoTime(review.at),
    ...actorFields(review.actor),
  }));
}
