import { createHash } from 'node:crypto';
import { installedSqliteDriver } from '../../server/home/sqlite-driver';
import { Store } from '../../server/store/store';
import type { Task } from '../../server/store/task-table';
import { type Actor, SYSTEM } from '../../shared/call';
import type { TaskId } from '../../shared/ids';

export const TASKS = 20_000;
export const OPEN_TASKS = 100;
const TURNS_PER_TASK = 3;

const PERSON: Actor = { kind: 'human', name: 'Bench User' };
const USUAL_TEXTS = {
  prompt: 'Handle the empty case, and add a test that shows it. '.repeat(10),
  reply: 'I changed the parser, added a test for it and ran the suite. '.repeat(25),
};
type Texts = typeof USUAL_TEXTS;
const USAGE = { inputTokens: 900, outputTokens: 400, cacheReadTokens: 8000, cacheWriteTokens: 0 };

/** Writes the store of a project that has been in use for long, and returns its path. */
export function generateStore(bundles: string, path: string, tasks = TASKS, texts = USUAL_TEXTS) {
  const store = Store.open(installedSqliteDriver(bundles), path);
  try {
    // The open tasks are spread out, so that they do not share a few pages of the file.
    const span = tasks / OPEN_TASKS;
    for (let open = span; open <= tasks; open += span) {
      store.transaction(() => {
        for (let number = open - span + 1; number <= open; number++) {
          const { id } = createTask(store, number, texts);
          for (let turn = 1; turn <= TURNS_PER_TASK; turn++) runTurn(store, id, turn, texts);
          if (number !== open) accept(store, store.tasks.get(id));
        }
      });
    }
  } finally {
    store.close();
  }
  return path;
}

function createTask(store: Store, number: number, { prompt }: Texts) {
  const code = `past-${number}`;
  const id = hashOf(code).slice(0, 32) as TaskId;
  const goal = `Fix the handling of case ${number} in the parser`;
  const agent = { agent: 'clock', model: null, effort: null };
  const branches = { branch: `lazy/${code}`, target: 'main' };
  store.tasks.insert({ id, code, goal, type: 'task', ...branches, ...agent }, PERSON);
  store.prompts.add(id, { goal, prompt }, PERSON);
  return store.tasks.update(id, { base: hashOf(`${id} 0`), baseSource: 'local' });
}

function runTurn(store: Store, task: TaskId, number: number, { prompt, reply }: Texts) {
  const head = hashOf(`${task} ${number}`);
  const turn = {
    task,
    number,
    kind: 'work' as const,
    agent: 'clock',
    model: null,
    effort: null,
    promptVersion: 1,
    commitBefore: hashOf(`${task} ${number - 1}`),
  };
  if (number > 1) store.feedback.queue(task, prompt, PERSON);
  store.tasks.transition(task, 'working', { actor: PERSON });
  store.turns.begin(turn, { actor: PERSON, content: prompt });
  store.feedback.markDelivered(store.feedback.queued(task), number);
  store.turns.end(turn, {
    outcome: 'completed',
    cause: null,
    commitAfter: head,
    usage: USAGE,
    model: null,
    reply,
  });
  store.tasks.transition(task, 'blocked', { actor: SYSTEM }, { turnCount: number, head });
}

function accept(store: Store, { id, head, base, goal }: Task) {
  store.tasks.transition(id, 'merging', { actor: PERSON });
  const intent = store.accepts.insert({
    task: id,
    head: head!,
    fromStatus: 'blocked',
    reason: null,
    message: goal,
    actor: PERSON,
  });
  store.accepts.setSquash(intent, base!, hashOf(`${id} squash`));
  store.accepts.settle(intent, 'landed');
  store.tasks.transition(id, 'complete', { actor: SYSTEM });
}

function hashOf(text: string) {
  return createHash('sha1').update(text).digest('hex');
}
