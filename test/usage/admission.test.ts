import { setImmediate } from 'node:timers/promises';
import { stringify } from 'smol-toml';
import { expect, onTestFinished, test, vi } from 'vitest';
import { resolveProfile } from '../../server/agents/profiles';
import { ConfigFile } from '../../server/config/config-file';
import { SealingKey } from '../../server/home/sealing-key';
import { type JobHandlers, JobQueue } from '../../server/jobs/queue';
import { Credentials } from '../../server/proxy/credentials';
import { enqueueTurn } from '../../server/turns/enqueue-turn';
import { Admission } from '../../server/usage/limits/admission';
import { Meter } from '../../server/usage/limits/meter';
import { Payers } from '../../server/usage/payers/payers';
import { quietConfig } from '../support/project-driver';
import { temporaryFolder, writeFiles } from '../support/sandbox';
import { addTask, openStore, PERSON } from '../support/store';
import { request, usage } from './seed';

const MINUTE = 60_000;
const MIDNIGHT = new Date(2028, 0, 1).getTime();

/** The queue, the meter and admission on a real store, with a clock that the test turns. */
function limited(limits: object) {
  vi.useFakeTimers({ now: MIDNIGHT - 60 * MINUTE, toFake: ['Date', 'setTimeout', 'clearTimeout'] });
  const folder = temporaryFolder();
  writeFiles(folder, { 'lazy.toml': stringify({ ...quietConfig('true'), limits }) });
  const store = openStore();
  const errors: unknown[] = [];
  const log = { info() {}, error: (_, error) => errors.push(error) } as never;
  const configFile = new ConfigFile(folder);
  const none = { get: async () => null, list: () => [], revisionOf: () => null };
  const payers = new Payers(store, new Credentials(none, {}), new SealingKey(folder, { env: {} }));
  const parts = { store, configFile, log, payers };
  const queue = new JobQueue(store.jobs, log);
  const meter = new Meter(parts);
  const admission = new Admission({ ...parts, queue, meter, watchedFiles: [] });
  const launched: string[] = [];
  const stopAdmitting = admission.start();
  queue.start({
    async turn(job, run) {
      if (admission.admit(job, run)) launched.push(store.tasks.get(job.task).code);
    },
  } as JobHandlers);
  onTestFinished(async () => {
    stopAdmitting();
    await queue.stop();
    vi.useRealTimers();
    expect(errors).toEqual([]);
  });

  const profile = resolveProfile(configFile.require(), { agent: null, type: 'task' });
  return {
    ...{ store, meter, launched },
    follow: ({ id }) => meter.follow(id, { profile, payer: null }),
    spend: (task, tokens: number) =>
      meter.observe(request(task, { usage: usage(tokens), endpoint: '', headers: {} })),
    async start(...codes: string[]) {
      const tasks = store.transaction(() => codes.map((code) => addTask(store, code)));
      store.transaction(() => {
        for (const task of tasks) enqueueTurn({ store, queue }, task, 'go_on', { actor: PERSON });
      });
      await vi.advanceTimersByTimeAsync(0);
      // Admission takes a second look at what has just begun to wait.
      await setImmediate();
    },
  };
}

test("at midnight the day's count begins again, and what waited goes on in order", async () => {
  const { store, meter, launched, spend, start } = limited({
    daily_tokens: 100,
    max_concurrent_tasks: 1,
  });
  const spender = addTask(store, 'spender');
  spend(spender, 100);
  await start('a', 'b');
  await vi.advanceTimersByTimeAsync(60 * MINUTE - 1);
  expect(launched).toEqual([]);
  expect(store.tasks.withCode('b')?.waiting).toEqual({ reason: 'budget', until: MIDNIGHT });

  await vi.advanceTimersByTimeAsync(1);
  expect(launched).toEqual(['a']);
  expect(store.tasks.withCode('b')).toMatchObject({ waiting: { position: 1 }, problem: null });
  spend(spender, 7);
  expect([meter.today().used, meter.ofTask(spender.id).used]).toEqual([7, 107]);
});

test('a budget that is spent while a turn is being set up ends it at its first answer', () => {
  const { store, spend, follow } = limited({ daily_tokens: 100 });
  spend(addTask(store, 'spender'), 100);
  expect(follow(addTask(store, 'late')).spentBudget()).toMatchObject({ kind: 'daily_budget' });
});

test('tasks that fall due together are decided for once, not once each', async () => {
  const { store, launched, spend, start } = limited({ daily_tokens: 100, max_concurrent_tasks: 2 });
  const codes = Array.from({ length: 60 }, (_, at) => `t${at}`);
  spend(addTask(store, 'spender'), 100);
  await start(...codes);

  const reads = vi.spyOn(store.tasks, 'get');
  vi.setSystemTime(MIDNIGHT);
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(launched).toEqual(['t0', 't1']);
  expect(reads.mock.calls.length).toBeLessThan(15 * codes.length);
  expect(codes.slice(2).map((code) => store.tasks.withCode(code)?.waiting?.position)).toEqual(
    codes.slice(2).map((_, at) => at + 1),
  );
});
