import type { Payer } from '../../../shared/payer';
import { problemOf, Refusal } from '../../../shared/refusal';
import type { Log } from '../../home/log';
import type { JobAbort, JobRun } from '../../jobs/queue';
import type { Job } from '../../store/job-table';
import type { Store } from '../../store/store';
import type { Message } from '../../store/thread-table';
import { payerFor } from '../../tasks/payer';
import { fill } from '../../turns/compose-prompt';
import type { ReadingOutcome, RunReadingTurn } from '../../turns/reading-turn';
import { askRoute } from './ask-route';
import { type Cause, failAsk, launchedTurn } from './fail-ask';
import { findThread } from './find-thread';
import type { LiveAnswers } from './live-answers';
import { positionsOf, type ThreadCollaborators } from './positions';
import askSection from './prompts/ask.md?raw';
import { taskRecord } from './task-record';
import { describeThread } from './thread-text';

interface Collaborators extends ThreadCollaborators {
  runReadingTurn: RunReadingTurn;
  liveAnswers: LiveAnswers;
  log: Log;
}

/** An ask holds the task's lane, so one that rambles must not keep an unblock waiting for ever. */
const LIMIT_MINUTES = 10;

const FROM_RECORD = "(From the task's record, not from the session that did the work.)";

const CUT_SHORT = { code: 'ask_interrupted', message: 'The agent was cut off before it answered.' };
const TIMED_OUT = { code: 'ask_timed_out', message: `No answer came in ${LIMIT_MINUTES} minutes.` };
const NO_ANSWER = { code: 'empty_answer', message: 'The agent ended its turn without a word.' };

/** The ask job. A failure is recorded on the question and ends the job, so the lane moves on. */
export async function askJob(
  collaborators: Collaborators,
  job: Job<'ask'>,
  run: JobRun,
): Promise<void> {
  const { store, log } = collaborators;
  const ask = store.threads.message(job.payload.message);
  if (ask.state !== 'pending' && ask.state !== 'asking') return;
  // An earlier run got as far as the agent. Only a person may send the same words again.
  if (launchedTurn(store, ask) !== null) {
    await run.insist(() => failAsk(store, ask.id, CUT_SHORT));
    return;
  }

  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort('cancelled' satisfies JobAbort), LIMIT_MINUTES * 60e3);
  try {
    const signal = AbortSignal.any([run.signal, limit.signal]);
    await putQuestion(collaborators, ask, payerFor(store, job.task, job.actor), { ...run, signal });
  } catch (error) {
    // The job stays for the next daemon.
    if (run.signal.reason === 'shutdown') throw error;
    let cause: Cause = problemOf(error);
    if (limit.signal.aborted) cause = TIMED_OUT;
    else if (run.signal.aborted) cause = CUT_SHORT;
    else if (!(error instanceof Refusal)) log.error(`An ask of task ${job.task} failed`, error);
    await run.insist(() => failAsk(store, ask.id, cause));
  } finally {
    clearTimeout(timer);
    collaborators.liveAnswers.forget(ask.id);
  }
}

async function putQuestion(
  collaborators: Collaborators,
  queued: Message,
  payer: Payer,
  run: JobRun,
): Promise<void> {
  const { store, runReadingTurn, liveAnswers } = collaborators;
  const task = store.tasks.get(queued.task);
  const { route, problem } = askRoute(task);
  if (problem !== null) throw Refusal.from(problem);
  // Before anything is awaited, so that no edit can come between reading the words and sending them.
  const turn = task.turnCount + 1;
  const ask = store.threads.moveAsk(queued, { state: 'asking', turn, problem: null });

  const thread = findThread(store, task, ask.thread);
  const position = (await positionsOf(collaborators, task, [thread])).get(thread.id);
  const messages = store.threads.messagesOf(thread.id);
  const text = describeThread({ thread, position, messages, sending: [ask] });
  await runReadingTurn(
    {
      task: task.id,
      kind: 'ask',
      payer,
      prompt: fill(askSection, { thread: text }),
      entry: { actor: ask.actor, content: ask.body },
      session: route === 'session' ? 'own' : 'fresh',
      effort: 'low',
      record: () => taskRecord(collaborators, task),
      onAnswer: (piece) => liveAnswers.append(ask.id, piece),
      onEnd: (outcome) => {
        const failure = outcome.problem;
        // A failed turn's own remedy is to resume the task, which would answer nothing.
        if (failure?.code.endsWith('_budget_spent')) failAsk(store, ask.id, failure);
        else if (failure !== null)
          failAsk(store, ask.id, { code: failure.code, message: failure.message });
        else if (outcome.reply.trim() === '') failAsk(store, ask.id, NO_ANSWER);
        else recordAnswer(store, ask, outcome);
      },
    },
    run,
  );
}

function recordAnswer(store: Store, ask: Message, { turn, reply, source }: ReadingOutcome): void {
  store.threads.moveAsk(ask, { state: 'answered', turn, problem: null });
  store.threads.add({
    ...{ thread: ask.thread, task: ask.task, answers: ask.id, turn, source },
    intent: 'answer',
    state: 'delivered',
    body: source === 'record' ? `${reply.trimEnd()}\n\n${FROM_RECORD}` : reply,
    actor: { kind: 'agent', name: store.turns.find(ask.task, turn)?.agent ?? null },
  });
}
