import { expect, onTestFinished, test } from 'vitest';
import { type JobHandlers, JobQueue } from '../../server/jobs/queue';
import { land } from '../../server/merge/accept/land';
import { holdTaskUnless } from '../../server/tasks/hold-task';
import type { MemberId } from '../../shared/ids';
import { targetLane, taskLane } from '../../shared/jobs';
import { addTask, openStore, PERSON } from '../support/store';

const ANN = { member: 'ann' as MemberId, name: 'Ann' };
const HEAD = 'a'.repeat(40);

test("a subtask's accept is handed back when a member gets the parent's lane before it", async () => {
  const store = openStore();
  const queue = new JobQueue(store.jobs, { info() {}, error() {} } as never);
  const collaborators = { store, queue };
  const [parent, child] = ['parent', 'child'].map((code) => {
    const { id } = addTask(store, code);
    return store.tasks.transition(id, 'blocked', { actor: PERSON }, { head: HEAD });
  });
  store.tasks.moveUnder(child.id, { parent: parent.code, target: parent.branch });
  const email = 'ann@example.test';
  store.members.insert({
    id: ANN.member,
    email,
    name: ANN.name,
    role: 'admin',
    createdAt: 0,
    joinedAt: 0,
  });

  // A job has the lane, so the member's wait has left no mark when the accept looks at its gates.
  let endJob = () => {};
  let leave = () => {};
  void queue.hold(taskLane(parent.id), () => new Promise<void>((resolve) => (endJob = resolve)));
  const session = holdTaskUnless(
    collaborators,
    parent.id,
    () => null,
    () => {
      store.memberSessions.open(parent.id, ANN);
      return new Promise<void>((resolve) => (leave = resolve));
    },
  );
  onTestFinished(() => {
    leave();
    return queue.stop();
  });

  store.tasks.transition(child.id, 'merging', { actor: PERSON });
  const intent = { head: HEAD, fromStatus: 'blocked', reason: null, message: 'Do it' } as const;
  const accept = store.accepts.insert({ ...intent, task: child.id, actor: PERSON });
  const lane = targetLane(parent.branch);
  const job = queue.enqueue({
    kind: 'accept',
    task: child.id,
    lane,
    payload: { accept },
    actor: PERSON,
  });
  queue.start({ accept: (job, run) => land(collaborators as never, job, run) } as JobHandlers);
  const watcher = { signal: new AbortController().signal, progress() {} };
  const outcome = queue.follow(job, watcher).catch((refusal: unknown) => refusal);
  await expect.poll(() => queue.isFree(taskLane(child.id))).toBe(false);
  expect(store.tasks.get(child.id).status).toBe('merging');

  endJob();
  expect(await outcome).toMatchObject({ code: 'held_by_member' });
  expect(store.tasks.get(child.id).status).toBe('blocked');
  expect(store.accepts.get(accept).state).toBe('refused');
  await expect.poll(() => queue.isFree(lane)).toBe(true);

  leave();
  expect(await session).toMatchObject({ kind: 'done' });
  await expect.poll(() => queue.isFree(taskLane(parent.id))).toBe(true);
});
