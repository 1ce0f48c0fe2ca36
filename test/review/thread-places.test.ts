import { describe, expect, test } from 'vitest';
import { reusedProject } from '../support/reused-project';

const reuse = reusedProject({
  repository: { files: { a: 'one\ntwo\nthree\n', b: 'untouched\n' } },
});
const p = reuse.project;

/** Each turn runs the script that its feedback holds. */
const AGENT = 'eval "$(printf "%s\\n" "$prompt" | sed -n "s/.*RUN //p" | tail -1)"; commit Work';
const write = (file: string, words: string) => `printf '%s\\n' ${words} > ${file}`;

async function reviewed(first: string) {
  const { t: task } = await reuse({ agent: AGENT });
  await p.work(task, '--prompt', `RUN ${first}`);
  const client = await p.connect();
  const rangeOf = async (scope = {}) => {
    const { from, to } = await client.call('lazy/diff/files', { task, ...scope });
    return { from, to };
  };
  return {
    task,
    client,
    rangeOf,
    async turn(script: string) {
      await client.call('lazy/turns/unblock', { task, message: `RUN ${script}` });
      await client.call('lazy/tasks/wait', { tasks: [task] });
    },
    async comment(lines: { line: number; file?: string; side?: 'old' | 'new' }, scope = {}) {
      const { from, to: head } = await rangeOf(scope);
      const place = { file: 'a', ...lines, from, head };
      await client.call('lazy/threads/post', {
        task,
        intent: 'comment',
        body: 'Hm.',
        lines: place,
      });
    },
    places: async (scope?: object) =>
      client.all('lazy/threads/places', { task, range: scope && (await rangeOf(scope)) }),
    threads: () => client.all('lazy/threads/list', { task }),
  };
}

describe("a thread's place in a diff", () => {
  test("goes by that diff's own commits, and by what replaced its lines", async () => {
    const t = await reviewed(write('a', 'one TWO three four'));
    await t.comment({ line: 4 });
    await t.comment({ line: 2 });
    await t.comment({ line: 2, side: 'old' });
    await t.comment({ line: 1, file: 'b' });
    await t.turn(write('a', 'zero one 2a 2b three four'));

    const ids = (await t.threads()).map(({ id }) => id);
    expect(await t.places()).toMatchObject([
      { thread: ids[0], path: 'a', side: 'new', line: 6, hasLines: true },
      { thread: ids[1], side: 'new', line: 4, hasLines: false },
      { thread: ids[2], side: 'old', line: 2, hasLines: true },
    ]);
    expect(await t.places({ turn: 1 })).toMatchObject([
      { side: 'new', line: 4, hasLines: true },
      { side: 'new', line: 2, hasLines: true },
      { side: 'old', line: 2, hasLines: true },
    ]);
  });

  test('names a renamed file as the list of files does, and stays with a deleted one', async () => {
    const t = await reviewed(`echo four >> a; echo more >> b`);
    await t.comment({ line: 1, side: 'old' });
    await t.comment({ line: 1, file: 'b' });
    await t.turn('mv a c; rm b');

    expect(await t.places()).toMatchObject([
      { path: 'c', oldPath: 'a', side: 'old', line: 1 },
      { path: 'b', oldPath: null, side: 'old', line: 1 },
    ]);
  });
});

describe("a comment on an old side that is not the task's base", () => {
  test('is about the lines that were on screen, and stays on that side', async () => {
    const t = await reviewed(write('a', 'first one two three'));
    await t.turn(write('a', 'one three'));
    const [firstTurn, secondTurn] = [await t.rangeOf({ turn: 1 }), { turn: 2 }];
    await t.comment({ line: 1, side: 'old' }, secondTurn);
    await t.comment({ line: 3, side: 'old' }, secondTurn);

    expect(await t.threads()).toMatchObject([
      { side: 'new', anchor: 'outdated', original: { snippet: 'first', commit: firstTurn.to } },
      { side: 'old', line: 2, original: { snippet: 'two', commit: firstTurn.to } },
    ]);
    expect(await t.places(secondTurn)).toMatchObject([
      { side: 'old', line: 1, hasLines: true },
      { side: 'old', line: 3, hasLines: true },
    ]);
  });

  test('can be on a review that a sync has followed, which is no commit', async () => {
    const t = await reviewed(`${write('a', 'one two three four')}; echo draft > gone`);
    await t.comment({ line: 1, file: 'gone' });
    await t.turn(`${write('a', 'one two three five')}; rm gone`);
    p.commit({ a: 'zero\none\ntwo\nthree\n' });
    await p.lazy('sync', t.task);
    const scope = { sinceReview: true };
    expect(p.git('cat-file', '-t', (await t.rangeOf(scope)).from)).toBe('tree');
    await t.comment({ line: 5, side: 'old' }, scope);
    await t.comment({ line: 1, file: 'a' }, scope);

    expect((await t.threads())[1]).toMatchObject({ original: { snippet: 'four' } });
    expect(await t.places(scope)).toMatchObject([
      { path: 'gone', side: 'old', line: 1, hasLines: true },
      { path: 'a', side: 'old', line: 5, hasLines: true },
      { path: 'a', side: 'new', line: 1, hasLines: true },
    ]);
  });

  test('is refused if git does not have that side', async () => {
    const t = await reviewed('echo four >> a');
    const { task } = t;
    const range = { ...(await t.rangeOf()), from: 'f'.repeat(40) };
    const lines = { file: 'a', line: 1, side: 'old', from: range.from } as const;
    await expect(
      t.client.call('lazy/threads/post', { task, intent: 'comment', body: 'Hm.', lines }),
    ).rejects.toMatchObject({ code: 'commit_not_found' });
    await expect(t.client.call('lazy/threads/places', { task, range })).rejects.toMatchObject({
      code: 'range_not_found',
    });
  });
});
