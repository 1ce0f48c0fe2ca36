import { problemOf } from '../../shared/refusal';
import type { TurnOutcome } from '../../shared/turn';
import type { ConfigFile } from '../config/config-file';
import type { JobRun } from '../jobs/queue';
import type { NewTurn } from '../store/turn-table';
import { memoryIndex } from '../tasks/memory-index';
import type { Payers } from '../usage/payers/payers';
import { composeAside } from './compose-prompt';
import { converse } from './converse';
import { LIMIT_WITHOUT_RESET_MS, problemOfFailure } from './failure-policy';
import type { OutputLogs } from './output-log';
import { inReadingRoom, type ReadingRoomCollaborators } from './reading-room';
import type { ReadingOutcome, ReadingRequest } from './reading-turn';
import { closeUnfinishedTurns } from './recover-turns';
import type { AgentCollaborators } from './run-agent';
import { progressTo, type TurnContext } from './turn-context';
import { planTurn } from './turn-plan';

interface Collaborators extends ReadingRoomCollaborators, AgentCollaborators {
  configFile: ConfigFile;
  payers: Payers;
  outputLogs: OutputLogs;
}

/** See `RunReadingTurn`. */
export async function runReadingTurn(
  collaborators: Collaborators,
  request: ReadingRequest,
  run: JobRun,
): Promise<ReadingOutcome> {
  const { store, meter, outputLogs } = collaborators;
  const task = store.tasks.get(request.task);
  const plan = planTurn(collaborators, task, request.payer);
  meter.requireRoom(task);
  const output = outputLogs.writer(task.id);
  const { ignoresPause } = request;
  const progress = progressTo(run, output);
  const context = { task, plan, output, signal: run.signal, progress, ignoresPause };
  try {
    const { turn, result } = await read(collaborators, context, request);
    const subject = { code: task.code, credential: plan.profile.credential };
    const { failure } = result;
    const problem =
      failure && ('problem' in failure ? failure.problem : problemOfFailure(failure, subject));
    const source = result.hadSession ? 'session' : 'record';
    const outcome: ReadingOutcome = { turn: turn.number, reply: result.reply, source, problem };

    const isCut = run.signal.aborted && problem !== null;
    const ending: TurnOutcome = isCut ? 'interrupted' : problem === null ? 'completed' : 'failed';
    const end = {
      ...result,
      outcome: ending,
      cause: problem?.message ?? null,
      commitAfter: turn.commitBefore,
    };
    await run.insist(() =>
      store.transaction(() => {
        store.turns.end(turn, end);
        store.tasks.update(task.id, { progress: null });
        if (failure?.kind === 'usage_limit' && problem !== null) {
          meter.pause(task.id, { until: resetOf(failure), message: problem.message });
        }
        if (!isCut) request.onEnd(outcome);
      }),
    );
    output.note(`Turn ${turn.number} ${ending}.`);
    if (isCut) run.signal.throwIfAborted();
    return outcome;
  } catch (error) {
    closeUnfinishedTurns(store, problemOf(error).message, task.id);
    throw error;
  } finally {
    output.close();
  }
}

/** A reset that has passed already would have a waiting review try again without a pause. */
function resetOf({ resetsAt }: { resetsAt: number | null }): number {
  const now = Date.now();
  return resetsAt !== null && resetsAt > now ? resetsAt : now + LIMIT_WITHOUT_RESET_MS;
}

function read(
  collaborators: Collaborators,
  context: TurnContext,
  { kind, effort, entry, prompt, session, record, onAnswer }: ReadingRequest,
): Promise<{ turn: NewTurn; result: Awaited<ReturnType<typeof converse>> }> {
  const { code, id } = context.task;
  const version = collaborators.store.prompts.latest(id);

  return inReadingRoom(collaborators, context, async (workplace, contents) => {
    const launch: { turn: NewTurn | null } = { turn: null };
    const message = `Launching ${context.plan.profile.name} to ${kind === 'ask' ? 'answer' : 'review'}`;
    context.progress({ kind: 'step', step: 'launch', message });
    const result = await converse(collaborators, context, workplace, {
      ...{ kind, effort, entry, onAnswer, promptVersion: version.version },
      session: session === 'own' && contents === 'worktree' ? 'own' : 'apart',
      async compose(history) {
        const sections = history === null ? [prompt] : [await record(), prompt];
        // A fresh reviewer is to judge the work, and not the writer's account of it.
        const retold = history !== null && session === 'fresh' && kind === 'review' ? [] : history;
        return composeAside({
          code,
          memory: memoryIndex(collaborators.store),
          version,
          history: retold,
          sections: sections.filter(Boolean),
        });
      },
      record: () => undefined,
      onLaunch: (turn) => (launch.turn = turn),
    });
    if (launch.turn === null) throw new Error('An agent ended that had not launched.');
    return { turn: launch.turn, result };
  });
}
