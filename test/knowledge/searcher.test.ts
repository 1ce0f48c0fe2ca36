import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CommitRecorder } from '../../server/knowledge/search/commit-recorder';
import { parseQuery } from '../../server/knowledge/search/parse';
import { Searcher } from '../../server/knowledge/search/searcher';
import { TIME_LIMIT_MS } from '../../server/knowledge/search/time-limit';
import { Repository } from '../../server/git/repository';
import { BUNDLES } from '../support/project';
import { sandbox } from '../support/sandbox';
import { addTask, DRIVER, inFormat, openStore, PERSON } from '../support/store';
import { addTurn, searchOf } from './search-store';

/** Each of its words nearly matches at every place of the long text. */
const ENDLESS = Array.from({ length: 30 }, (_, n) => `${'好'.repeat(50)}甲乙丙${n}`).join(' OR ');

function searcherOfLongText() {
  const store = openStore();
  store.notes.add(addTask(store, 'quick').id, '好'.repeat(600_000), PERSON);
  const script = join(BUNDLES, 'daemon-searcher.mjs');
  const searcher = new Searcher({ script, driver: DRIVER, path: store.path });
  onTestFinished(() => searcher.close());
  const run = (text: string, signal = new AbortController().signal) =>
    searcher.run({ query: parseQuery(text, 0), fuzzy: true, limit: 5 }, signal);
  return { searcher, run };
}

test('a slow query holds up no other, and is ended at the time limit', async () => {
  const { run } = searcherOfLongText();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const slow = run(ENDLESS);

  expect((await run('quick')).items).toHaveLength(1);
  vi.advanceTimersByTime(TIME_LIMIT_MS);

  await expect(slow).rejects.toMatchObject({ code: 'search_too_slow' });
  expect((await run('quick')).items).toHaveLength(1);
});

test('queries that are given up make room for those that wait, and a shutdown ends the rest', async () => {
  const { searcher, run } = searcherOfLongText();
  const caller = new AbortController();
  const codeOf = (running: Promise<unknown>) => running.catch(({ code }) => code);
  const slow = [1, 2, 3].map(() => codeOf(run(ENDLESS, caller.signal)));
  const quick = run('quick');

  caller.abort();

  expect(await Promise.all(slow)).toEqual(['cancelled', 'cancelled', 'cancelled']);
  expect((await quick).items).toHaveLength(1);
  const last = [1, 2, 3].map(() => codeOf(run(ENDLESS)));
  await searcher.close();
  expect(new Set(await Promise.all(last))).toEqual(new Set(['daemon_stopping']));
});

test('the commits of an older store are read, newest first, past those that git has pruned', async () => {
  const box = sandbox();
  const { root, git, commit } = box.repository();
  const heads = ['Base', 'Oldest work', 'Cut short', 'Newest work'].map((message) => {
    commit({ a: message }, message);
    return git('rev-parse', 'HEAD').trim();
  });
  const old = openStore();
  const { id } = addTask(old, 'old');
  const pruned = addTask(old, 'pruned').id;
  addTurn(old, id, 1, { from: heads[0], to: heads[1] });
  old.transaction(() => {
    for (let turn = 1; turn <= 250; turn++)
      addTurn(old, pruned, turn, { from: 'e'.repeat(40), to: heads[1] });
  });
  addTurn(old, id, 2, { from: heads[1], to: null });
  addTurn(old, id, 3, { from: heads[2], to: heads[3] });
  const store = openStore(inFormat(old, 26));
  const repository = new Repository({ root, commonDir: join(root, '.git'), env: box.env });
  const log = { error: vi.fn() };
  const recorder = new CommitRecorder(store, repository, log);
  onTestFinished(() => recorder.close());
  const search = searchOf(store);
  const found = () =>
    search('in:commits')
      .map(({ turn, commit }) => [turn, commit])
      .sort();

  expect(await recorder.catchUp()).toBe('more');
  expect(found()).toEqual([
    [2, heads[2]],
    [3, heads[3]],
  ]);

  await expect.poll(found).toEqual([
    [1, heads[1]],
    [2, heads[2]],
    [3, heads[3]],
  ]);
  expect(await recorder.catchUp()).toBe('done');
  expect(log.error).not.toHaveBeenCalled();
});
