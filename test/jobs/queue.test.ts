import { expect, onTestFinished, test } from 'vitest';
import { JobQueue } from '../../server/jobs/queue';
import { addTask, openStore, PERSON } from '../support/store';

const WATCHER = { progress: () => undefined, signal: new AbortController().signal };
const QUIET = { info: () => undefined, error: () => undefined };

/** A queue whose jobs run until the test ends them, by the name in their payload. */
function controlledQueue(store = openStore()) {
  const task = store.tasks.withCode('t') ?? addTask(store, 't');
  const queue = new JobQueue(store.jobs, QUIET);
  const started: string[] = [];
  const runs = new Map();
  const handler = (job, run) =>
    new Promise<void>((finish, fail) => {
      started.push(job.payload.name);
      runs.set(job.payload.name, { job, run, finish, fail });
      run.signal.addEventListener('abort', () => fail(run.signal.reason));
    });
  queue.start({ turn: handler, accept: handler, cleanup: handler });
  onTestFinished(() => queue.stop());
  const add = (name: string, lane = 'task:one', kind = 'turn') =>
    queue.enqueue({ kind, task: task.id, lane, payload: { name }, actor: PERSON } as never);
  const running = (...names: string[]) => expect.poll(() => started).toEqual(names);
  return { store, task, queue, runs, add, running };
}

test('a lane runs one job at a time, in order, beside other lanes', async () => {
  const { add, runs, running, store } = controlledQueue();
  add('first');
  add('second');
  add('beside', 'task:two');
  await running('first', 'beside');

  runs.get('first').finish();
  await running('first', 'beside', 'second');
  expect(store.jobs.all()).toHaveLength(2);
});

test('following a job that has ended does not wait for ever', async () => {
  const { add, runs, running, queue } = controlledQueue();
  const first = add('first');
  add('second');
  await running('first');
  runs.get('first').finish();
  await running('first', 'second');

  await expect(queue.follow(first, WATCHER)).resolves.toBeUndefined();
});

test('a job whose transaction is rolled back never runs', async () => {
  const { add, running, store } = controlledQueue();
  expect(() =>
    store.transaction(() => {
      add('undone');
      throw new Error('Refused');
    }),
  ).toThrow();
  add('real');

  await running('real');
});

test('a hold waits for the running job, and keeps the next one out', async () => {
  const { add, runs, running, queue } = controlledQueue();
  add('before');
  await running('before');
  let leave;
  void queue.hold('task:one', () => new Promise((resolve) => (leave = resolve)));
  add('after');
  expect(leave).toBeUndefined();

  runs.get('before').finish();
  await expect.poll(() => leave).toBeDefined();
  await running('before');
  leave();
  await running('before', 'after');
});

test('a shutdown lets go of a holder that follows a job which will not run now', async () => {
  const { add, running, queue } = controlledQueue();
  add('busy');
  await running('busy');
  const next = add('next');
  const holder = queue.hold('task:two', () => queue.follow(next, WATCHER)).catch((error) => error);

  await queue.stop();
  expect(await holder).toMatchObject({ code: 'daemon_stopping' });
}, 10_000);

test('what a shutdown cuts short runs again on the next queue, and what was cancelled does not', async () => {
  const { add, running, queue, store, task } = controlledQueue();
  add('unfinished', 'target:main', 'accept');
  const followed = queue.follow(add('cancelled'), WATCHER).catch(({ code }) => code);
  await running('unfinished', 'cancelled');
  await queue.cancel(task.id, 'turn');
  await queue.stop();

  expect(await followed).toBe('cancelled');
  await controlledQueue(store).running('unfinished');
});

test('a postponed job lets others past, and comes back with its count of attempts', async () => {
  const { add, runs, running } = controlledQueue();
  add('later');
  add('due');
  await running('later');
  runs.get('later').run.postpone({ notBefore: Date.now() + 500, attempts: 2, waitingFor: 'retry' });
  runs.get('later').finish();
  await running('later', 'due');

  runs.get('due').finish();
  await running('later', 'due', 'later');
  expect(runs.get('later').job.attempts).toBe(2);
});

test('a handler that throws tells its follower, and is run again', async () => {
  const { add, runs, running, queue, store } = controlledQueue();
  const followed = queue.follow(add('again'), WATCHER);
  await running('again');
  runs.get('again').fail(new Error('Broken'));

  await expect(followed).rejects.toThrow('Broken');
  await running('again', 'again');
  expect(store.jobs.all()).toMatchObject([{ attempts: 1 }]);
});
