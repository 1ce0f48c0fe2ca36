import { SYSTEM } from '../../shared/call';
import { taskLane } from '../../shared/jobs';
import { problemOf, Refusal } from '../../shared/refusal';
import { hasBegun, restingStatus } from '../../shared/task-status';
import type { ConfigFile } from '../config/config-file';
import type { Log } from '../home/log';
import type { JobAbort, JobQueue, JobRun } from '../jobs/queue';
import type { Job } from '../store/job-table';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import type { NewTurn } from '../store/turn-table';
import { reportUnstarted } from '../tasks/after';
import { recordDropped, unfinishedMerge } from '../tasks/end-merge';
import { noticeHandCommits } from '../tasks/hand-commits';
import { payerOfTask } from '../tasks/payer';
import { filesOf, reportSync } from '../tasks/pending-merge';
import { isLanding, parentOf, placeOf } from '../tasks/tree';
import type { Admission } from '../usage/limits/admission';
import type { Payers } from '../usage/payers/payers';
import { awaitsMachine } from './await-machine';
import { sleepsOn } from './clusters/wake';
import { converse } from './converse';
import type { OutputLogs, OutputWriter } from './output-log';
import { prepareWorktree } from './prepare-merge';
import { closeUnfinishedTurns } from './recover-turns';
import type { AgentCollaborators, AgentResult } from './run-agent';
import { settleTurn } from './settle-turn';
import { progressTo, type TurnContext } from './turn-context';
import { planTurn } from './turn-plan';
import { type ExchangeCollaborators, writingExchange } from './writing-exchange';
import { openWorkplace, type WorkplaceCollaborators } from './workplace';

interface Collaborators extends WorkplaceCollaborators, AgentCollaborators, ExchangeCollaborators {
  queue: JobQueue;
  admission: Admission;
  configFile: ConfigFile;
  payers: Payers;
  outputLogs: OutputLogs;
  log: Log;
}

const LOOK_AGAIN_MS = 2000;

/** The turn job: prepare, launch, wait for the agent, and record what came of it. */
export async function runTurnJob(
  collaborators: Collaborators,
  job: Job<'turn'>,
  run: JobRun,
): Promise<void> {
  const { store, admission, outputLogs } = collaborators;
  const { status } = store.tasks.get(job.task);
  if (status !== 'working' && status !== 'interrupted') return;
  // One is open only if an earlier run of this job could not record its end.
  closeUnfinishedTurns(store, 'lazy could not record how the turn ended.', job.task);
  if (sleepsOn(store, job.task, run) || hasLostItsCause(store, job, run)) return;
  if (!admission.admit(job, run) || awaitsParent(store, job, run)) return;
  const by = { actor: SYSTEM, reason: 'Resumed' };
  const task = store.tasks.transition(job.task, 'working', by, { problem: null });

  const output = outputLogs.writer(task.id);
  try {
    await attemptTurn(collaborators, task, job, run, output);
  } finally {
    output.close();
  }
}

/** What a reaction is for can be withdrawn while it waits for a slot. The task then rests again. */
function hasLostItsCause(store: Store, { task: id, payload }: Job<'turn'>, run: JobRun): boolean {
  if (payload.errand !== 'react' || payload.hasLaunched) return false;
  const task = store.tasks.get(id);
  const hasComment = store.forgeComments.queued(id).some(({ isTrusted }) => isTrusted);
  if (hasComment || store.checkFailures.queued(task) !== null) return false;
  store.transaction(() => {
    const by = { actor: SYSTEM, reason: 'Nothing is left to react to' };
    store.tasks.transition(id, restingStatus(task), by, { problem: null });
    run.finish();
  });
  return true;
}

/** A subtask's turn can come long after it was asked for, when its parent is landing or gone. */
function awaitsParent(store: Store, job: Job<'turn'>, run: JobRun): boolean {
  const task = store.tasks.get(job.task);
  // Whoever has just asked for it is told why it cannot start.
  if (task.base !== null || run.isFollowed()) return false;
  const place = placeOf(store, task);
  if (place.parent !== task.parent) store.tasks.moveUnder(task.id, place);
  const parent = parentOf(store, { ...task, ...place });
  const isEarly = parent !== null && isLanding(parent);
  if (isEarly) run.postpone({ notBefore: Date.now() + LOOK_AGAIN_MS, waitingFor: 'task' });
  return isEarly;
}

async function attemptTurn(
  collaborators: Collaborators,
  task: Task,
  job: Job<'turn'>,
  run: JobRun,
  output: OutputWriter,
): Promise<void> {
  const { store, log } = collaborators;
  const progress = progressTo(run, output);
  const launch: { turn: NewTurn | null } = { turn: null };
  let result: AgentResult;
  let credential: string | null = null;

  try {
    const merge = await unfinishedMerge(collaborators, task);
    if (merge === null && job.payload.errand === 'sync') {
      skipTurn(collaborators, job, run);
      return;
    }
    const plan = planTurn(collaborators, task, payerOfTask(store, task.id));
    ({ credential } = plan.profile);
    const { ignoresPause } = job.payload.round;
    const context: TurnContext = { task, plan, signal: run.signal, progress, output, ignoresPause };
    const workplace = await openWorkplace(collaborators, context);
    try {
      await noticeHandCommits(collaborators, task.id, workplace.head);
      await prepareWorktree(store, context, workplace);
      const exchange = await writingExchange(collaborators, context, workplace, job);
      const number = store.tasks.get(task.id).turnCount + 1;
      const message = `Launching ${plan.profile.name} for turn ${number}`;
      progress({ kind: 'step', step: 'launch', message });
      result = await converse(collaborators, context, workplace, {
        ...exchange,
        record(turn) {
          exchange.record(turn);
          run.amend({ ...job.payload, hasLaunched: true });
        },
        onLaunch(turn) {
          launch.turn = turn;
          run.answer();
        },
      });
    } finally {
      workplace.release();
    }
  } catch (error) {
    if (!(error instanceof Refusal) && !run.signal.aborted) {
      log.error(`A turn of ${task.code} failed`, error);
    }
    if (launch.turn === null) return giveUpLaunch(collaborators, job, error, run, output);
    const failure = { kind: 'crash', detail: problemOf(error).message } as const;
    result = { reply: '', usage: null, model: null, failure, slept: false };
  }
  if (launch.turn === null) throw new Error('An agent ended that had not launched.');
  const ended = {
    turn: launch.turn,
    job,
    result,
    credential,
    noteBefore: job.payload.errand === 'sync' ? noteBeforeSync(collaborators, job) : task.finalNote,
  };
  await settleTurn(collaborators, ended, run, output);
}

/** The merge was committed just before its turn was cut short, so only the follow-up is left. */
function skipTurn(collaborators: Collaborators, job: Job<'turn'>, run: JobRun): void {
  const { store, queue } = collaborators;
  const { task, onBehalfOf } = job;
  if (run.signal.reason === 'cancelled') return;
  store.transaction(() => {
    store.tasks.update(task, { finalNote: noteBeforeSync(collaborators, job) });
    const next = { task, lane: taskLane(task), actor: SYSTEM, onBehalfOf };
    queue.enqueue({
      ...next,
      kind: 'follow_up',
      payload: { round: job.payload.round, review: null },
    });
    run.finish();
  });
}

/** From the merge's record, since an attempt that failed has taken the note off the task. */
function noteBeforeSync({ store }: Collaborators, { payload }: Job<'turn'>): string | null {
  return payload.sync === undefined
    ? null
    : (store.syncs.get(payload.sync).conflict?.finalNote ?? null);
}

async function giveUpLaunch(
  collaborators: Collaborators,
  job: Job<'turn'>,
  error: unknown,
  run: JobRun,
  output: OutputWriter,
): Promise<void> {
  const { store, environments, workspaceOf, log } = collaborators;
  const abort = run.signal.reason as JobAbort | undefined;
  // The job stays, and the next daemon carries on with what has been prepared.
  if (abort === 'shutdown') throw error;
  if (await awaitsMachine(store, job, problemOf(error), run)) return;

  const task = store.tasks.get(job.task);
  if (!hasBegun(task) && task.base !== null) {
    try {
      await environments.destroy(task.id);
      await workspaceOf(task).discard();
      store.tasks.update(task.id, { base: null, baseSource: null, head: null, behind: null });
    } catch (discardError) {
      // The base stays on record, so that the next start or the clean-up finds what is left.
      log.error(`The unused worktree of ${task.code} could not be removed`, discardError);
    }
  }
  const merge = store.syncs.unfinishedMerge(task.id);
  const isUnwritten =
    merge !== null && (await workspaceOf(task).mergeState(filesOf(merge))) === 'absent';
  // Whoever cancelled the job decides what the task becomes.
  if (run.signal.reason === 'cancelled') return;

  const problem = problemOf(error);
  output.note(problem.message);
  store.transaction(() => {
    if (isUnwritten) recordDropped(store, merge);
    const by = { actor: SYSTEM, reason: problem.message };
    store.tasks.transition(task.id, restingStatus(task), by, { problem });
    if (!hasBegun(task) && !run.isFollowed()) reportUnstarted(collaborators, task, problem);
    if (job.payload.round.isAutomaticSync) reportSync(collaborators, task, problem);
  });
  run.refuse(Refusal.from(problem));
}
