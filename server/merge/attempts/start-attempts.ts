import type { Actor, Call } from '../../../shared/call';
import type { Entrant } from '../../../shared/protocol/attempts';
import type { Params } from '../../../shared/protocol/methods';
import { type Problem, problemOf, Refusal } from '../../../shared/refusal';
import { attemptCode } from '../../../shared/task-code';
import type { VariableFile } from '../../home/variable-file';
import type { Watcher } from '../../jobs/queue';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { waitFor } from '../../tasks/after';
import { draftTask, type TaskDraft } from '../../tasks/draft';
import { findTask, findTaskTo } from '../../tasks/find-task';
import { chargeTo, payerOf } from '../../tasks/payer';
import { parentOf, requireParentBranch } from '../../tasks/tree';
import { enqueueTurn } from '../../turns/enqueue-turn';
import { planTurn } from '../../turns/turn-plan';
import { copyAttachments, type SuccessorCollaborators } from '../derive/successor';
import { readiness, type startTask } from '../follow-through/start-dependents';

type Collaborators = SuccessorCollaborators &
  Parameters<typeof startTask>[0] & { variableFile: VariableFile };
type StartParams = Params<'lazy/attempts/start'>;

export interface Launch {
  task: Task;
  refusal: Problem | null;
}

/** Why these agents cannot all run. */
export function checkAgents(
  collaborators: Parameters<typeof planTurn>[0],
  agents: readonly Entrant[],
  actor: Actor,
): Problem | null {
  try {
    for (const { agent } of agents)
      planTurn(collaborators, { agent, type: 'task' }, payerOf(actor));
    return null;
  } catch (error) {
    if (error instanceof Refusal) return error.toProblem();
    throw error;
  }
}

/** The task becomes the first attempt. All of them are stored and queued in one transaction. */
export async function startAttempts(
  collaborators: Collaborators,
  params: StartParams,
  call: Call,
): Promise<Launch[]> {
  const { store, configFile, variableFile } = collaborators;
  const task = findUntried(store, params.task);
  const refusal = checkAgents(collaborators, params.agents, call.actor);
  if (refusal !== null) throw Refusal.from(refusal);

  const source = sourceOf(store, task);
  const choices = params.agents.map(({ agent, model }) => ({
    agent,
    // A model that was chosen for one agent may mean nothing to the next.
    model: model ?? (agent === task.agent ? task.model : null),
    effort: params.effort ?? task.effort,
    reviewMode: params.review ?? task.reviewMode,
  }));
  const copies: TaskDraft[] = [];
  for (const { agent } of choices.slice(1)) {
    copies.push(await draftCopy(collaborators, task, agent, call));
  }
  const awaited = await awaitedBy(collaborators, task, params.after);
  // The copies have to be of the task as it is, and a landing looks for dependents only once.
  const hasLanded = awaited !== null && store.tasks.get(awaited.id).status === 'complete';
  if (hasLanded || sourceOf(store, findUntried(store, task.code)) !== source) {
    return startAttempts(collaborators, params, call);
  }
  const parent = parentOf(store, task);
  if (parent !== null && awaited === null) requireParentBranch(parent, task);

  const { actor } = call;
  const queued = store.transaction(() => {
    store.requests.claim(call);
    const ids = [task.id, ...copies.map((copy) => copy.insert(actor).id)];
    store.attempts.open(task.code, ids);
    const jobs = ids.map((id, at) => {
      const attempt = store.tasks.update(id, choices[at] ?? {});
      if (awaited === null)
        return { id, job: enqueueTurn(collaborators, attempt, 'go_on', { actor }) };
      chargeTo(store, id, actor);
      waitFor(store, attempt, store.tasks.get(awaited.id));
      return { id, job: null };
    });
    // Last, since a file cannot be rolled back. After a crash, values without a task are swept.
    const variables = variableFile.of(task.id);
    if (variables.size > 0) for (const { id } of copies) variableFile.replace(id, variables);
    return jobs;
  });
  for (const message of configFile.read().warnings) call.progress({ kind: 'notice', message });

  const watcherOf = sharedWatcher(call);
  const refusals = await Promise.all(
    queued.map(({ id, job }) => followLaunch(collaborators, job, watcherOf(store.tasks.get(id)))),
  );
  return queued.map(({ id }, at) => ({ task: store.tasks.get(id), refusal: refusals[at] ?? null }));
}

function findUntried(store: Store, name: string): Task {
  const found = findTask(store, name);
  const { code, attempt, status } = found;
  if (attempt !== null) {
    const message = `${code} is already one of ${attempt.count} attempts.`;
    const alone = status === 'backlog' ? `"lazy start ${code}" starts it alone. ` : '';
    throw new Refusal('already_attempt', message, {
      next: `${alone}For a new set of attempts, clone it and start the clone.`,
      command: `lazy clone ${code}`,
    });
  }
  if (status !== 'backlog') {
    const message = `${code} is ${status}, and only a task in the backlog can be started with several agents.`;
    throw new Refusal('wrong_status', message, {
      next: 'Clone it, and start the clone with them.',
      command: `lazy clone ${code}`,
    });
  }
  return findTaskTo(store, 'start', code);
}

/** Stands for all that a copy is drafted from. */
function sourceOf(store: Store, task: Task): string {
  const { id, type, parent, target, tags, agent, model, effort, reviewMode } = task;
  return JSON.stringify([
    [type, parent, target, tags, agent, model, effort, reviewMode],
    store.prompts.latest(id).version,
    store.artifacts.ofTask(id).length,
  ]);
}

async function draftCopy(
  collaborators: Collaborators,
  task: Task,
  agent: string,
  call: Call,
): Promise<TaskDraft> {
  const { store } = collaborators;
  const { id, code, goal, type, tags, origin } = task;
  const draft = await draftTask(collaborators, {
    ...{ goal, type, tags, agent },
    prompt: store.prompts.latest(id).prompt,
    codeHint: attemptCode(code, agent),
    beside: task,
    origin: origin ?? undefined,
  });
  const attachments = await copyAttachments(collaborators, task, draft, call);
  return {
    ...draft,
    insert(actor) {
      const copy = draft.insert(actor);
      for (const attachment of attachments) store.artifacts.add(attachment);
      for (const note of store.notes.queued(id)) store.notes.add(copy.id, note.body, note.actor);
      for (const said of store.feedback.queued(id))
        store.feedback.queue(copy.id, said.body, said.actor);
      return copy;
    },
  };
}

/** Null if the attempts can start now. */
async function awaitedBy(
  collaborators: Collaborators,
  task: Task,
  after: string | undefined,
): Promise<Task | null> {
  if (after === undefined) return null;
  const next = await readiness(collaborators, task, findTask(collaborators.store, after));
  if (next.step === 'refuse') throw Refusal.from(next.problem);
  return next.step === 'wait' ? next.task : null;
}

async function followLaunch(
  { queue }: Collaborators,
  job: number | null,
  watcher: Watcher,
): Promise<Problem | null> {
  if (job === null) return null;
  try {
    await queue.follow(job, watcher);
    return null;
  } catch (error) {
    // What is queued goes on under the next daemon, so this is no outcome.
    if (error instanceof Refusal && error.code === 'daemon_stopping') throw error;
    return problemOf(error);
  }
}

/** Launches run side by side, so a step names its attempt, and what all have to say is said once. */
function sharedWatcher({ progress, signal }: Call): (task: Task) => Watcher {
  const said = new Set<string>();
  return ({ code }) => ({
    signal,
    progress(event) {
      if (event.kind === 'notice') {
        if (said.has(event.message)) return;
        said.add(event.message);
      }
      progress(event.kind === 'step' ? { ...event, message: `${code}: ${event.message}` } : event);
    },
  });
}
