import { expect, test } from 'vitest';
import { acceptWarnings } from '../../server/merge/accept/warnings';
import { addTask, openStore } from '../support/store';

test.each([
  ['merge_conflict', 'The cause.'],
  ['setup_failed', 't came to rest on a failure: The cause.'],
])('an accept warns of the problem %s with "%s"', async (code, warning) => {
  const store = openStore();
  const problem = { code, message: 'The cause.\nIts detail.', remedy: { next: 'See to it.' } };
  const task = store.tasks.update(addTask(store, 't').id, { problem });

  expect(await acceptWarnings({ store } as never, task)).toEqual([warning]);
});
