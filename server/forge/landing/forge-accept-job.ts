import { forgeMergeLane } from '../../../shared/jobs';
import { type Problem, problemOf, Refusal } from '../../../shared/refusal';
import { FAILURES_BEFORE_MESSAGE } from '../../jobs/back-off';
import type { JobRun } from '../../jobs/queue';
import { retargeted } from '../../merge/accept/accept-intent';
import { treeGates } from '../../merge/accept/tree-gates';
import { AUTOMATIC_ATTEMPTS } from '../../merge/recovery/attempts';
import { handBack, tellOfAccept } from '../../merge/recovery/hand-back';
import type { Accept } from '../../store/accept-table';
import type { Job } from '../../store/job-table';
import type { PullRequest } from '../../store/pull-request-table';
import type { ForgeRequest } from '../drivers/forge';
import { nextTryAfter } from '../drivers/forge-failure';
import type { Forges } from '../forges';
import { connectFor } from './connect-for';
import { fetchMerge } from './fetch-merge';
import { Held } from './holds';
import { type MergeCollaborators, mergeRequest } from './merge-request';
import { noticeClose, requestClosed } from './notice-close';
import { mergedBy, type RecordCollaborators, recordMerge, storeMerge } from './record-merge';

type Collaborators = MergeCollaborators & RecordCollaborators & { forges: Forges };

/** After these, the forge may still be at the merge that it was asked for. */
const UNANSWERED = ['forge_unreachable', 'forge_busy'];

interface Run {
  job: Job<'forge_accept'>;
  run: JobRun;
  request: PullRequest;
}

/** An accept that the forge merges. Its merge is the commit point, and it has the last word on that. */
export async function forgeAcceptJob(
  collaborators: Collaborators,
  job: Job<'forge_accept'>,
  run: JobRun,
): Promise<void> {
  const { store } = collaborators;
  const accept = (): Accept => store.accepts.get(job.payload.accept);
  const { state, squash, request: id } = accept();
  if (state !== 'pending' || id === null) return;
  if (squash === null) {
    const context = { job, run, request: store.pullRequests.get(id) };
    try {
      await settle(collaborators, context);
    } catch (error) {
      if (accept().state !== 'pending') return;
      if (run.signal.aborted) throw error;
      askAgainLater(collaborators, context, error);
      return;
    }
  }
  if (accept().state === 'pending')
    await recordMerge(collaborators, accept(), store.pullRequests.get(id), run);
}

/** Ends with the merge stored or the task handed back. Throws while it is not known which is right. */
async function settle(collaborators: Collaborators, context: Run): Promise<void> {
  const { store, forges } = collaborators;
  const { job, run, request } = context;
  const accept = store.accepts.get(job.payload.accept);
  const sent = (): number => store.accepts.get(accept.id).attempts;
  const connect = (): ReturnType<typeof connectFor> => connectFor(forges, request, run.signal);

  let seen: ForgeRequest;
  try {
    seen = await attempt(collaborators, context, accept);
  } catch (error) {
    if (run.signal.aborted) throw error;
    const isFirstAnswer = error instanceof Held && accept.attempts === 0;
    if (sent() === 0 || isFirstAnswer) {
      giveBack(collaborators, context, error);
      return;
    }
    seen = await (await connect()).forge.getRequest(request.number);
    if (seen.state === 'open') {
      const mayBeAtIt = UNANSWERED.includes(problemOf(error).code);
      if (mayBeAtIt && sent() < AUTOMATIC_ATTEMPTS) throw error;
      giveBack(collaborators, context, error);
      return;
    }
  }

  const task = store.tasks.get(job.task);
  if (seen.state === 'closed') {
    store.transaction(() => {
      noticeClose(collaborators, request);
      handBack(collaborators, accept, requestClosed(task.code, request), run);
    });
    return;
  }
  const { remote } = await connect();
  const merge = await fetchMerge(collaborators, task, seen, { remote, signal: run.signal });
  store.transaction(() => {
    if (store.accepts.get(accept.id).state !== 'pending') return;
    storeMerge(store, { accept: accept.id, request: request.id }, seen, merge);
    if (sent() > 0 && merge.head === accept.head) return;
    const said = accept.reason?.trim();
    store.accepts.setReason(accept.id, said ? `${said} (${mergedBy(seen)})` : mergedBy(seen));
    const message = `${task.code} had been ${mergedBy(seen)} already.`;
    run.progress({ kind: 'notice', message });
  });
}

/** Gives the request once it is merged or closed. */
async function attempt(
  collaborators: Collaborators,
  { job, run, request }: Run,
  accept: Accept,
): Promise<ForgeRequest> {
  const { store, forges } = collaborators;
  run.progress({ kind: 'step', step: 'forge', message: `Looking at ${request.url}` });
  const connection = await connectFor(forges, request, run.signal);
  const seen = await connection.forge.getRequest(request.number);
  if (seen.state !== 'open') return seen;

  const task = store.tasks.get(job.task);
  if (job.lane !== forgeMergeLane(task.target)) throw retargeted(task);
  const [problem] = treeGates(store, task, accept.actor);
  if (problem !== undefined) throw Refusal.from(problem);
  return mergeRequest(collaborators, { task, accept, request, connection, run }, seen);
}

function giveBack(collaborators: Collaborators, { job, run, request }: Run, error: unknown): void {
  const { store, log } = collaborators;
  if (!(error instanceof Refusal)) log.error(`Merging ${request.url} failed`, error);
  store.transaction(() => {
    if (error instanceof Held) store.pullRequests.update(request.id, { hold: error.hold });
    handBack(collaborators, store.accepts.get(job.payload.accept), problemOf(error), run);
  });
}

/** The task stays `merging`. No other accept waits for this one meanwhile. */
function askAgainLater(
  collaborators: Collaborators,
  { job, run, request }: Run,
  error: unknown,
): void {
  const { store, log } = collaborators;
  if (!(error instanceof Refusal)) log.error(`Merging ${request.url} failed`, error);
  const { code } = store.tasks.get(job.task);
  const cause = problemOf(error);
  const problem: Problem = {
    code: 'merge_unconfirmed',
    message: `lazy has yet to confirm whether ${request.url} was merged. ${cause.message}`,
    remedy: {
      next: `It keeps asking, and ${code} stays merging until it knows. ${cause.remedy.next}`,
      command: cause.remedy.command ?? `lazy wait ${code}`,
      action: { title: 'Ask again now', method: 'lazy/forge/refresh', params: { task: code } },
    },
  };
  const notBefore = nextTryAfter(error, job.attempts);
  store.transaction(() => {
    const task = store.tasks.update(job.task, { problem });
    run.postpone({ notBefore, attempts: job.attempts + 1, waitingFor: 'retry' });
    if (job.attempts + 1 >= FAILURES_BEFORE_MESSAGE)
      tellOfAccept(collaborators, task, `The accept of ${code} is waiting for the forge`, problem);
  });
  run.refuse(Refusal.from(problem));
}
