import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../shared/limits';
import { reusedProject } from '../support/reused-project';

const reuse = reusedProject();
const p = reuse.project;

async function asking(answer: string) {
  const { t: task } = await reuse({ agent: `if [ "$LAZY_TURN_KIND" = ask ]; then ${answer}; fi` });
  const made = await p.work(task);
  const client = await p.connect();
  return {
    task,
    client,
    release: (name: string) => p.release(made, name),
    ask: () => client.call('lazy/threads/post', { task, intent: 'ask', body: 'Why?' }),
    async watch({ id }: { id: number }) {
      const { stream } = await client.call('lazy/threads/watch', { task, message: id });
      const chunks: Buffer[] = [];
      const text = () => Buffer.concat(chunks).toString();
      const ended = (async () => {
        for await (const chunk of client.read(stream)) chunks.push(chunk);
        return text();
      })();
      return { text, ended };
    },
  };
}

describe('the stream of an answer', () => {
  test('gives each piece as it is written, and a latecomer all of it', async () => {
    const t = await asking('printf "Café, "; echo noise >&2; await_file go; printf "of course."');
    const ask = await t.ask();
    const early = await t.watch(ask);
    await expect.poll(early.text).toBe('Café, ');
    const late = await t.watch(ask);
    await expect.poll(late.text).toBe('Café, ');
    t.release('go');

    expect(await early.ended).toBe('Café, of course.');
    expect(await late.ended).toBe('Café, of course.');
    const { answer } = await t.client.call('lazy/threads/wait', { task: t.task, message: ask.id });
    expect(await (await t.watch(ask)).ended).toBe(answer?.body);
  });

  test('ends when the ask fails or is withdrawn, and starts afresh with a re-send', async () => {
    const t = await asking('printf "Try $turn"; await_file go-$turn; [ $turn != 2 ]');
    const [ask, queued] = [await t.ask(), await t.ask()];
    const [first, unasked] = [await t.watch(ask), await t.watch(queued)];
    await t.client.call('lazy/threads/withdraw', { task: t.task, message: queued.id });
    expect(await unasked.ended).toBe('');
    await expect.poll(first.text).toBe('Try 2');
    t.release('go-2');
    expect(await first.ended).toBe('Try 2');

    await t.client.call('lazy/threads/retry', { task: t.task, message: ask.id });
    const second = await t.watch(ask);
    await expect.poll(second.text).toBe('Try 3');
    t.release('go-3');
    expect(await second.ended).toBe('Try 3');
  });

  test('stops at the limit of a reply, on a whole character', async () => {
    const t = await asking(`printf x; await_file go; yes é | tr -d '\\n' | head -c 3000000`);
    const watcher = await t.watch(await t.ask());
    await expect.poll(watcher.text).toBe('x');
    t.release('go');

    const text = await watcher.ended;
    expect(Buffer.byteLength(text)).toBe(LIMITS.text - 1);
    expect(new Set(text)).toEqual(new Set('xé'));
  });

  test('is refused for a message that is not a question', async () => {
    const t = await asking('echo Because.');
    const place = { task: t.task, intent: 'comment', prose: { quote: 'Words' } } as const;
    const comment = await t.client.call('lazy/threads/post', { ...place, body: 'Hm.' });
    await expect(t.watch(comment)).rejects.toMatchObject({ code: 'not_an_ask' });
  });
});
