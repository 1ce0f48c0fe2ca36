import { expect, test } from 'vitest';
import { addTask, openStore, PERSON } from '../support/store';

test('a turn counts as the proxy saw it, else as it reported, else as unknown', () => {
  const store = openStore();
  const { id: task } = addTask(store, 't');
  function finish(number: number, usage) {
    const turn = { task, number, kind: 'work', agent: 'a', model: null, effort: null } as const;
    const begun = { ...turn, promptVersion: 1, commitBefore: 'c' };
    store.turns.begin(begun, { actor: PERSON, content: '' });
    const end = { outcome: 'completed', cause: null, commitAfter: null, model: null } as const;
    store.turns.end(begun, { ...end, usage, reply: '' });
  }
  const report = { inputTokens: 100, outputTokens: 20, cacheReadTokens: 9, cacheWriteTokens: null };
  expect(store.spending.ofTask(task)).toEqual({ used: 0, uncountedTurns: 0 });

  finish(1, null);
  expect(store.spending.ofTask(task)).toEqual({ used: null, uncountedTurns: 1 });
  finish(2, report);
  expect(store.spending.ofTask(task)).toEqual({ used: 120, uncountedTurns: 1 });

  // It runs across midnight.
  for (const day of [1, 2, 2]) store.spending.add({ task, turn: 3, day, tokens: 1000 });
  finish(3, report);
  expect(store.spending.ofTask(task).used).toBe(3120);
  expect(store.spending.since(2).used).toBe(2120);
  expect(store.spending.since(Date.now() + 60_000)).toEqual({ used: 0, uncountedTurns: 0 });
});
