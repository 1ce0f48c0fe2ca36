import { expect, test, vi } from 'vitest';
import { ConfigFile } from '../../server/config/config-file';
import { ProjectLayout } from '../../server/home/layout';
import { resolveNames } from '../../server/knowledge/resolve-names';
import { listReviewQueue } from '../../server/review/review-queue';
import { listEndedTasks } from '../../server/tasks/list';
import { getMessage } from '../../server/tasks/messages/inbox';
import { taskMethods } from '../../shared/protocol/tasks';
import { temporaryFolder } from '../support/sandbox';
import { addTask, openStore, PERSON } from '../support/store';
import { addTurn } from '../usage/seed';

const BY = { actor: PERSON };

function setUp() {
  const folder = temporaryFolder();
  const layout = new ProjectLayout(folder, 'project' as never);
  return { store: openStore(), layout, configFile: new ConfigFile(folder) };
}

function at(time: number, work: () => unknown) {
  const clock = vi.spyOn(Date, 'now').mockReturnValue(time);
  work();
  clock.mockRestore();
}

test('ended tasks come latest first, in pages that skip none that ended in the same instant', () => {
  const { store, layout, configFile } = setUp();
  addTask(store, 'open');
  for (const [code, time] of Object.entries({ a: 9000, b: 5000, c: 5000, d: 5000, e: 1000 })) {
    const { id } = addTask(store, code);
    at(time, () => store.tasks.transition(id, 'abandoned', BY));
  }

  const pages = [];
  let cursor: string | undefined;
  do {
    const params = taskMethods['lazy/tasks/ended'].params.parse({ cursor, limit: 2 });
    const { items, next } = listEndedTasks({ store, layout, configFile }, params);
    pages.push(items.map(({ code }) => code));
    cursor = next ?? undefined;
  } while (cursor !== undefined);

  expect(pages).toEqual([['a', 'd'], ['c', 'b'], ['e']]);
  expect(taskMethods['lazy/tasks/ended'].params.safeParse({ cursor: '12' }).success).toBe(false);
});

test('the review queue says since when a task has waited, and what waits on it', () => {
  const { store, layout, configFile } = setUp();
  const [top, child, grandchild] = ['top', 'child', 'grandchild'].map((code) =>
    addTask(store, code),
  );
  store.tasks.moveUnder(child.id, { parent: 'top', target: 'lazy/top' });
  store.tasks.moveUnder(grandchild.id, { parent: 'child', target: 'lazy/child' });
  store.tasks.transition(child.id, 'working', BY);
  at(5000, () => store.tasks.transition(top.id, 'blocked', BY));
  store.tasks.update(top.id, { behind: 2 });
  const item = { task: top.id, turn: 1, options: [], proposedCode: null, proposedPrompt: null };
  store.raised.add({ ...item, blocking: true, content: 'Which port?' }, PERSON);
  store.raised.add({ ...item, blocking: false, content: 'A note.' }, PERSON);

  expect(listReviewQueue({ store, layout, configFile }, {})).toMatchObject({
    items: [
      {
        code: 'top',
        since: new Date(5000).toISOString(),
        descendants: 2,
        blockingItems: 1,
        queuedComments: 0,
        lastActive: new Date(5000).toISOString(),
        answersFrom: null,
        pendingAsks: 0,
      },
    ],
    next: null,
  });

  const row = () => listReviewQueue({ store, layout, configFile }, {}).items[0];
  at(7000, () => addTurn(store, top, null));
  const thread = store.threads.open(top.id, { lines: null, prose: null });
  const said = { task: top.id, thread, actor: PERSON, body: 'Why?' };
  store.threads.add({ ...said, intent: 'comment' });
  store.threads.withdraw(store.threads.add({ ...said, intent: 'ask' }), PERSON);
  store.threads.add({ ...said, intent: 'ask' });
  expect(row()).toMatchObject({
    since: new Date(5000).toISOString(),
    lastActive: new Date(7000).toISOString(),
    answersFrom: 'record',
    pendingAsks: 1,
  });
});

test('a word names a task before a raised item, and nothing if it begins two ids', () => {
  const { store } = setUp();
  const { id: task } = addTask(store, 'one', 'aaaaaaaa'.padEnd(32, '1'));
  addTask(store, 'two', 'aaaaaaaa'.padEnd(32, '2'));
  const item = { task, turn: 1, options: [], proposedCode: null, proposedPrompt: null };
  const [free, taken] = ['A', 'B'].map((content) =>
    store.raised.add({ ...item, blocking: false, content }, PERSON),
  );
  addTask(store, 'three', taken.padEnd(32, '3'));

  const names = ['one', 'none', 'aaaaaaaa', task, taken.slice(0, 7), free, taken];
  expect(resolveNames(store, { names }).found).toEqual([
    { name: 'one', kind: 'task', code: 'one' },
    { name: task, kind: 'task', code: 'one' },
    { name: free, kind: 'raised' },
    { name: taken, kind: 'task', code: 'three' },
  ]);
});

test('a message is found by its number, and an unknown number is refused', () => {
  const { store } = setUp();
  const problem = { code: 'push_failed', message: 'It failed.', remedy: { next: 'Try again.' } };
  const id = store.messages.insert({
    task: addTask(store, 't').id,
    subject: 's',
    title: 'Push',
    problem,
  })!;

  expect(getMessage(store, id)).toMatchObject({ ...problem, id, task: 't', state: 'unread' });
  expect(() => getMessage(store, id + 1)).toThrow(
    expect.objectContaining({ code: 'message_not_found' }),
  );
});
