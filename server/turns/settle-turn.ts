import { SYSTEM } from '../../shared/call';
import { taskLane } from '../../shared/jobs';
import { restingStatus } from '../../shared/task-status';
import type { TurnOutcome } from '../../shared/turn';
import type { ConfigFile } from '../config/config-file';
import type { Log } from '../home/log';
import type { JobAbort, JobQueue, JobRun } from '../jobs/queue';
import type { Job } from '../store/job-table';
import type { Store } from '../store/store';
import type { NewTurn } from '../store/turn-table';
import type { WorkspaceOf } from '../tasks/current-head';
import { reportSync } from '../tasks/pending-merge';
import type { Meter } from '../usage/limits/meter';
import { consequenceOf } from './failure-policy';
import type { OutputWriter } from './output-log';
import type { AgentResult } from './run-agent';

interface Collaborators {
  store: Store;
  queue: JobQueue;
  configFile: ConfigFile;
  workspaceOf: WorkspaceOf;
  meter: Meter;
  log: Log;
}

export interface EndedTurn {
  turn: NewTurn;
  result: AgentResult;
  job: Job<'turn'>;
  credential: string | null;
  /** The task's closing note as the turn began. */
  noteBefore: string | null;
}

export const DAEMON_STOPPED = 'The daemon stopped during the turn.';

/** Records a turn's end, and in the same transaction what the task does next. */
export async function settleTurn(
  { store, queue, configFile, workspaceOf, meter, log }: Collaborators,
  { turn, job, result, credential, noteBefore }: EndedTurn,
  run: JobRun,
  output: OutputWriter,
): Promise<void> {
  const id = turn.task;
  const { round, failures } = job.payload;
  const next = { task: id, lane: taskLane(id), actor: SYSTEM, onBehalfOf: job.onBehalfOf };
  const found = await workspaceOf(store.tasks.get(id))
    .head()
    .catch((error: unknown) => {
      // The reply matters more than the head, which is read again when it is next needed.
      log.error(`The head of task ${id} could not be read`, error);
      return null;
    });

  const record = (): void => {
    // The agent may have ended in the middle of a wait.
    const fields = { head: found ?? undefined, recordedHead: found, progress: null, waiting: null };
    const task = store.tasks.update(id, fields);
    const end = (outcome: TurnOutcome, cause: string | null): void => {
      store.turns.end(turn, { ...result, outcome, cause, commitAfter: found });
      output.note(`Turn ${turn.number} ${outcome}.${cause === null ? '' : ` ${cause}`}`);
    };
    const { failure } = result;
    const abort = run.signal.reason as JobAbort | undefined;

    if (abort === 'cancelled') {
      // Whoever cancelled the job decides what the task becomes.
      end('stopped', task.stopReason ? `It was stopped: ${task.stopReason}` : 'It was stopped.');
    } else if (failure === null) {
      end('completed', null);
      // Work that was declared done stays so through lazy's own follow-ups, and their commits.
      const finalNote = turn.kind === 'sync' ? noteBefore : (task.finalNote ?? noteBefore);
      if (turn.kind !== 'work') store.tasks.update(id, { finalNote });
      queue.enqueue({ ...next, kind: 'follow_up', payload: { round, review: null } });
      // In the same commit, or a crash would have this turn run again.
      run.finish();
      return;
    } else if (abort === 'shutdown') {
      // The next daemon's recovery finds the task still working, and takes it from there.
      end('interrupted', DAEMON_STOPPED);
      run.postpone({ notBefore: 0, waitingFor: 'restart' });
    } else if (failure.kind === 'budget') {
      end('interrupted', failure.detail);
      store.tasks.update(id, { finalNote: null });
      // It is due at once, so that admission has it wait and says why.
      const payload = { ...job.payload, hasLaunched: true } as const;
      run.postpone({ notBefore: 0, waitingFor: 'budget', payload });
    } else if (failure.kind === 'payer') {
      const { problem } = failure;
      end('failed', problem.message);
      const by = { actor: SYSTEM, reason: problem.message };
      store.tasks.transition(id, restingStatus(task), by, { problem, finalNote: null });
      if (round.isAutomaticSync) reportSync({ store, queue }, task, problem);
    } else {
      const { status, problem, retry } = consequenceOf(failure, {
        code: task.code,
        credential,
        failures,
        slept: result.slept,
        autoResume: configFile.read().config.daemon.auto_resume,
        now: Date.now(),
      });
      end(status === 'rest' ? 'failed' : 'interrupted', problem.message);
      store.tasks.transition(
        id,
        status === 'rest' ? restingStatus(task) : status,
        { actor: SYSTEM, reason: problem.message },
        // Work that was declared done and then failed must not read as done.
        { problem, waiting: retry?.waiting ?? null, finalNote: null },
      );
      if (retry === null && round.isAutomaticSync) reportSync({ store, queue }, task, problem);
      if (retry !== null) {
        const { until, reason } = retry.waiting;
        const isLimited = reason === 'usage_limit';
        if (isLimited) meter.pause(id, { until, message: problem.message });
        run.postpone({
          notBefore: until,
          waitingFor: reason,
          payload: {
            ...job.payload,
            hasLaunched: true,
            failures: retry.failures,
            // The provider has had its say on a person's try.
            round: isLimited ? { ...round, ignoresPause: undefined } : round,
          },
        });
      }
    }
    queue.enqueue({ ...next, kind: 'survey', payload: {} });
  };
  await run.insist(() => store.transaction(record));
}
