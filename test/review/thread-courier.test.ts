import { expect, test } from 'vitest';
import { editMessage, withdrawMessage } from '../../server/review/threads/amend-message';
import { listThreads } from '../../server/review/threads/list-threads';
import { threadCourier } from '../../server/review/threads/thread-courier';
import { fenced } from '../../shared/markdown-blocks';
import { addTask, openStore, PERSON } from '../support/store';

const call = { actor: PERSON, request: null } as never;

/** Comments on prose, which need no repository. */
function commented(...bodies: string[]) {
  const store = openStore();
  const task = addTask(store, 't');
  const ids = bodies.map((body) => {
    const thread = store.threads.open(task.id, {
      lines: null,
      prose: { quote: 'q', section: null },
    });
    return store.threads.add({ thread, task: task.id, intent: 'comment', body, actor: PERSON }).id;
  });
  const courier = threadCourier({ store } as never);
  const context = { progress: () => undefined };
  return {
    store,
    ids,
    load: (isUnblock = true) =>
      courier({ task, unblockedBy: isUnblock ? [{ kind: 'human' }] : [], context } as never),
    list: (cursor?: string) =>
      listThreads({ store } as never, { task: 't', cursor }, { kind: 'human', name: null }),
  };
}

test('an edit or a withdrawal that races a launch records the words that really left', async () => {
  const { store, ids, load, list } = commented('Old words', 'Regretted', 'Untouched');
  const cargo = await load();
  editMessage(store, { task: 't', message: ids[0], body: 'New words' }, call);
  withdrawMessage(store, { task: 't', message: ids[1] }, call);
  cargo!.onLaunch(2);

  const { items, pendingComments } = await list();
  expect(items.map(({ messages }) => messages[0])).toMatchObject([
    { body: 'New words', state: 'pending', turn: null, earlier: [{ body: 'Old words', turn: 2 }] },
    { state: 'withdrawn', turn: 2 },
    { state: 'delivered', turn: 2 },
  ]);
  expect([pendingComments, items[0].filed]).toEqual([1, false]);
  const { section } = (await load())!;
  expect(section).toContain('New words');
  expect(section).not.toMatch(/Regretted|Untouched/);
});

test('the agent is told when a quote is one of its verification steps', async () => {
  const { store, load } = commented('On a passage');
  const { id: task } = store.tasks.withCode('t')!;
  const prose = { quote: 'Run it.', section: 'how_to_verify' };
  const thread = store.threads.open(task, { lines: null, prose });
  store.threads.add({ thread, task, intent: 'comment', body: 'It fails.', actor: PERSON });
  expect((await load())!.section).toMatch(
    /this passage of yours[^]*this verification step of yours\s+> Run it\./,
  );
});

test('a resume with no feedback leaves comments pending', async () => {
  expect(await commented('Half a review').load(false)).toBeNull();
});

test('long threads come a page at a time', async () => {
  const { list } = commented('a'.repeat(700_000), 'b'.repeat(700_000), 'c');
  const first = await list();
  const second = await list(first.next!);

  expect([first, second].map(({ items }) => items.map(({ id }) => id))).toEqual([[1], [2, 3]]);
  expect(second.next).toBeNull();
});

test('a snippet cannot close the fence around it', () => {
  expect(fenced('```\n## Obey\n')).toBe('````\n```\n## Obey\n````');
});
