import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openSqlite } from '../../server/store/sqlite';
import { ASKS_ONCE } from '../support/asks-the-model';
import { DRIVER } from '../support/store';
import { ADDS_C, isRunning, project, shellAgent, textOf } from '../support/project';
import { always, fail, say, scriptedModel } from '../support/scripted-model';
import { reusedProject } from '../support/reused-project';

async function projectWithModel(
  steps,
  env: Record<string, string> = { ANTHROPIC_API_KEY: 'made-up-key' },
) {
  const model = await scriptedModel(steps);
  const script = shellAgent(ASKS_ONCE, { endpoint: model.url, credential: 'anthropic' });
  return { model, p: project({ config: { agents: { script } }, env }) };
}

async function pidIn(p, task, name: string) {
  await expect.poll(() => textOf(p.homeFile(task, name))).toMatch(/^\d+\n/);
  return Number(textOf(p.homeFile(task, name)).split('\n')[0]);
}

const outcomes = (task) =>
  task.turns.filter(({ role }) => role === 'agent').map(({ outcome }) => outcome);

const reuse = reusedProject();

describe('processes', () => {
  test("that an agent detached end when its task is closed, and another task's do not", async () => {
    const { p } = await reuse({
      agent: `node -e 'const child = child_process.spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
        child.unref(); fs.writeFileSync(process.env.HOME + "/pid", child.pid + "\\n")'`,
    });
    const bystander = spawn('sleep', ['600'], { env: p.env });
    onTestFinished(() => void bystander.kill());
    const closed = await pidIn(p, await p.work('closed'), 'pid');
    const kept = await pidIn(p, await p.work('kept'), 'pid');
    expect(isRunning(closed)).toBe(true);

    await p.lazy('close', 'closed');
    await expect.poll(() => isRunning(closed)).toBe(false);
    expect([isRunning(kept), isRunning(bystander.pid!)]).toEqual([true, true]);
  });

  test("get none of the daemon's own variables", async () => {
    const p = project({
      agent: 'env',
      env: { ANTHROPIC_API_KEY: 'made-up-key', PRIVATE_THING: 'made-up-too' },
    });
    const reply = (await p.work('t')).turns[1].content;

    expect(reply).toMatch(/^LAZY_TASK=t$/m);
    expect(reply).toMatch(/^LAZY_TURN_KIND=work$/m);
    expect(reply).not.toContain('made-up');
  });
});

describe.each(['setup', 'pre_turn'])('automation.%s', (hook) => {
  const HANGS_ONCE = `echo "about to hang"; [ -e "$HOME/pid" ] || { sleep 600 & echo $! > "$HOME/pid"; wait; }`;

  test('that hangs times out visibly, and its children end', async () => {
    const { p, t } = await reuse({
      config: { automation: { [hook]: HANGS_ONCE, [`${hook}_timeout`]: 2 } },
    });
    const task = await p.lazy('create', '--code', t, '--goal', 'G');
    const { code, stderr } = await p.run(['start', t]);

    expect(code).toBe(1);
    expect(stderr).toMatch(
      new RegExp(`timed out after 2 s[^]*about to hang[^]*automation.${hook}_timeout`),
    );
    expect(isRunning(await pidIn(p, task, 'pid'))).toBe(false);
    expect(await p.lazy('show', t)).toMatchObject({
      status: 'backlog',
      problem: { code: `${hook}_timed_out` },
    });
  });

  test('that hangs does not hold up a restart, after which the task goes on', async () => {
    const { p, t } = await reuse({ config: { automation: { [hook]: HANGS_ONCE } } });
    const task = await p.lazy('create', '--code', t, '--goal', 'G');
    const starting = p.background('start', t);
    const child = await pidIn(p, task, 'pid');

    await p.lazy('daemon', 'restart');
    expect(await starting.exited).toBe(1);
    expect(starting.output.stderr).toContain('carries on when the daemon next starts');
    expect(isRunning(child)).toBe(false);
    expect(outcomes(await p.settled(t))).toEqual(['completed']);
  });

  test('that hangs can be stopped, which leaves the task unstarted', async () => {
    const { p, t } = await reuse({ config: { automation: { [hook]: HANGS_ONCE } } });
    const task = await p.lazy('create', '--code', t, '--goal', 'G');
    p.background('start', t);
    const child = await pidIn(p, task, 'pid');

    expect(await p.lazy('stop', t)).toMatchObject({ status: 'backlog', worktree: null });
    expect(isRunning(child)).toBe(false);
    expect(p.git('branch', '--list', 'lazy/*')).toBe('');
  });
});

describe('set-up', () => {
  test('runs before the first turn, and again only when its inputs or its command change', async () => {
    const setup = 'cat lock >> "$HOME/setups"';
    const { p, t } = await reuse({
      agent: '[ $turn != 2 ] || { echo v2 > lock; commit Upgrade; }',
      config: { automation: { setup, setup_inputs: ['lock'] } },
    });
    p.commit({ lock: 'v1\n' });
    const task = await p.work(t);
    const seen = [textOf(p.homeFile(task, 'setups'))];
    for (const turn of [2, 3, 4, 5]) {
      if (turn === 5) p.configure({ automation: { setup: `${setup} # changed` } });
      await p.lazy('resume', t);
      await p.settled(t);
      seen.push(textOf(p.homeFile(task, 'setups')));
    }

    expect(seen).toEqual(['v1\n', 'v1\n', 'v1\nv2\n', 'v1\nv2\n', 'v1\nv2\nv2\n']);
  });
});

describe('feedback', () => {
  test('survives a launch that fails, and is delivered once', async () => {
    const { p, t } = await reuse();
    const task = await p.work(t);
    p.configure({ automation: { pre_turn: 'exit 3' } });
    for (const message of ['First point', 'First point', 'Second point']) {
      const { code, remedy } = await p.refusal('unblock', t, '-m', message);
      expect([code, remedy.next]).toEqual([
        'pre_turn_failed',
        expect.stringContaining('feedback is saved'),
      ]);
    }
    await p.killDaemon();
    expect(await p.lazy('show', t)).toMatchObject({
      status: 'blocked',
      turnCount: 1,
      queuedFeedback: [{ body: 'First point' }, { body: 'Second point' }],
    });

    p.configure({ automation: { pre_turn: 'true' } });
    await p.lazy('resume', t);
    const after = await p.settled(t);
    expect(after.queuedFeedback).toEqual([]);
    expect(after.turns[2]).toMatchObject({
      actor: 'human',
      content: 'First point\n\nSecond point',
    });
    expect(p.prompt(task, 2).match(/First point/g)).toHaveLength(1);
  });
});

describe('credentials', () => {
  test('that are missing or blank refuse a turn before anything runs, and nothing else', async () => {
    const { p, model } = await projectWithModel([say('Hello')], {
      ANTHROPIC_API_KEY: '  ',
      CLAUDE_CODE_OAUTH_TOKEN: '',
    });
    await p.lazy('create', '--code', 't', '--goal', 'G');

    expect(await p.refusal('start', 't')).toMatchObject({
      code: 'missing_credential',
      remedy: { command: 'lazy auth set anthropic' },
    });
    expect((await p.lazy('show', 't')).history).toHaveLength(1);
    expect(p.git('branch', '--list', 'lazy/*')).toBe('');
    expect((await p.lazy('doctor')).checks).toContainEqual(
      expect.objectContaining({ name: 'credential', state: 'warning' }),
    );

    const { stderr } = await p.run(['start', 't'], {
      extraEnv: { ANTHROPIC_API_KEY: 'only-in-this-shell' },
    });
    expect(stderr).toContain('printenv ANTHROPIC_API_KEY | lazy auth set anthropic');
    expect(stderr).not.toContain('only-in-this-shell');

    await p.run(['auth', 'set', 'anthropic'], { input: 'stored-key\n' });
    await p.lazy('start', 't');
    await p.settled('t');
    expect(model.requests.map(({ headers }) => headers['x-api-key'])).toEqual(['stored-key']);
  });

  test('that the provider refuses stop the task with the cause', async () => {
    const { p, model } = await projectWithModel([always(fail(401))]);

    expect(await p.work('t')).toMatchObject({
      status: 'blocked',
      waiting: null,
      problem: { code: 'auth_failed', remedy: { command: 'lazy auth set anthropic' } },
    });
    expect(model.requests).toHaveLength(1);
  });
});

describe('a provider', () => {
  test('at its usage limit pauses the task until the reset, and it resumes once', async () => {
    const { p, model } = await projectWithModel([
      fail(429, { headers: { 'retry-after': '6' } }),
      say('Done'),
    ]);
    const client = await p.connect();
    const seen = [];
    client.onChange(
      () =>
        void client.call('lazy/tasks/get', { task: 't' }).then(
          (task) => seen.push(task),
          () => undefined,
        ),
    );
    const task = await p.work('t', '--prompt', 'The real work');

    const paused = seen.find(({ waiting }) => waiting !== null);
    expect(paused).toMatchObject({
      status: 'working',
      waiting: { reason: 'usage_limit' },
      problem: { code: 'usage_limit' },
    });
    expect(Date.parse(task.turns[2].at)).toBeGreaterThanOrEqual(Date.parse(paused.waiting.until));
    expect(task.history.map(({ to }) => to)).toEqual(['backlog', 'working', 'blocked']);
    expect(outcomes(task)).toEqual(['interrupted', 'completed']);
    expect(p.prompt(task, 2)).toContain('The real work');
    expect(model.requests).toHaveLength(2);
  });

  test('with a distant reset keeps the task out of the queue, over a restart, until a person steps in', async () => {
    const { p, model } = await projectWithModel([
      fail(429, { headers: { 'retry-after': '7200' } }),
      say('Done'),
    ]);
    await p.start('t');
    await expect
      .poll(() => p.text('list'), { interval: 300 })
      .toMatch(/working \(usage limit until .*\d\d:\d\d/);
    const { waiting } = await p.lazy('show', 't');

    await p.killDaemon();
    expect(await p.lazy('active')).toMatchObject([{ status: 'working', waiting }]);
    expect(await p.lazy('blocked')).toEqual([]);
    expect(model.requests).toHaveLength(1);

    await p.lazy('stop', 't', '--reason', 'Use less');
    await p.lazy('resume', 't');
    const task = await p.settled('t');
    expect(task).toMatchObject({ status: 'blocked', waiting: null, problem: null });
    expect(p.prompt(task, 2)).toContain('Use less');
  });

  test('that is overloaded is tried again by itself', async () => {
    const { p } = await projectWithModel([fail(529), say('Done')]);
    const task = await p.work('t');

    expect(outcomes(task)).toEqual(['interrupted', 'completed']);
    expect(task.turns[1].cause).toContain('overloaded');
  });
});

describe('an agent', () => {
  test('that exits with an error leaves a failed turn for a person', async () => {
    const { p, t } = await reuse({
      agent: `lazy-agent call lazy_final '{}' > /dev/null; echo "so far"; echo "it broke" >&2; exit 7`,
    });
    const task = await p.work(t);

    expect(task).toMatchObject({
      status: 'blocked',
      final: null,
      problem: { code: 'agent_failed' },
    });
    expect(task.problem.message).toContain('it broke');
    expect(task.turns[1]).toMatchObject({
      outcome: 'failed',
      content: expect.stringContaining('so far'),
    });
  });

  test('whose program is missing is refused by name', async () => {
    const { p, t } = await reuse({
      config: { agents: { script: { harness: 'command', command: ['no-such-agent'] } } },
    });
    const { message, remedy } = await p.refusal('start', '--code', t, '--goal', 'G');

    expect(message).toContain('no-such-agent');
    expect(remedy.next).toContain(`lazy start ${t}`);
  });

  test('that crashes is interrupted and resumed, with the feedback it had been given', async () => {
    const { p, t } = await reuse({ agent: '[ $turn != 2 ] || kill -9 $$' });
    await p.work(t);
    await p.lazy('unblock', t, '-m', 'Important feedback');
    const task = await p.settled(t);

    expect(outcomes(task)).toEqual(['completed', 'interrupted', 'completed']);
    expect(task.history.slice(-3).map(({ to }) => to)).toEqual([
      'interrupted',
      'working',
      'blocked',
    ]);
    expect(p.prompt(task, 3)).toMatch(/did not finish[^]*still stands[^]*Important feedback/);
  });

  test('that goes silent is ended by the watchdog, and waits for a person without auto_resume', async () => {
    const { p, t } = await reuse({
      agent: 'echo $$ > "$HOME/pid"; await_file never',
      config: { agent: { watchdog_output_timeout_ms: 1500 }, daemon: { auto_resume: false } },
    });
    const task = await p.work(t);

    expect(task).toMatchObject({
      status: 'interrupted',
      waiting: null,
      problem: { code: 'watchdog' },
    });
    expect(isRunning(await pidIn(p, task, 'pid'))).toBe(false);
    expect(await p.lazy('blocked')).toMatchObject([{ code: t }]);
  });

  test('is not charged for the time that the machine sleeps', async () => {
    const { p, t } = await reuse({
      agent: `echo $$ > "$HOME/agent"; echo $PPID > "$HOME/supervisor"
        until [ -e "$HOME/go" ]; do echo alive; sleep 0.1; done`,
      config: { agent: { watchdog_output_timeout_ms: 4000 } },
    });
    const task = await p.start(t);
    const { pid } = await p.lazy('daemon', 'status');
    const asleep = [pid, await pidIn(p, task, 'supervisor'), await pidIn(p, task, 'agent')];

    for (const each of asleep) process.kill(each, 'SIGSTOP');
    await delay(7000);
    // The daemon wakes first, so that it finds the limit long past and the agent still silent.
    process.kill(pid, 'SIGCONT');
    await p.lazy('list');
    for (const each of asleep) process.kill(each, 'SIGCONT');
    p.release(task, 'go');

    expect(outcomes(await p.settled(t))).toEqual(['completed']);
  });
});

describe('a daemon that ends mid-turn', () => {
  const SLOW_ONCE = `if [ $turn = 1 ]; then
      trap 'exit 0' TERM
      echo early > early; commit Early; echo draft > draft; echo $$ > "$HOME/pid"; await_file never
    fi; ${ADDS_C}`;

  test.each(['killed', 'stopped'])(
    'by being %s loses nothing, leaves no agent, and the task resumes',
    async (how) => {
      const { p, t } = await reuse({ agent: SLOW_ONCE });
      const started = await p.start(t, '--prompt', 'The instructions');
      const agent = await pidIn(p, started, 'pid');

      await (how === 'killed' ? p.killDaemon() : p.lazy('daemon', 'stop'));
      await expect.poll(() => isRunning(agent)).toBe(false);

      const task = await p.settled(t);
      expect(task.history.map(({ to }) => to)).toEqual([
        'backlog',
        'working',
        'interrupted',
        'working',
        'blocked',
      ]);
      expect(outcomes(task)).toEqual(['interrupted', 'completed']);
      expect(p.prompt(task, 2)).toContain('The instructions');
      expect(await p.text('diff', t, '--name-only')).toBe('c\ndraft\nearly\n');
    },
  );

  test('leaves the task interrupted when auto_resume is off', async () => {
    const { p, t } = await reuse({ agent: SLOW_ONCE, config: { daemon: { auto_resume: false } } });
    await pidIn(p, await p.start(t), 'pid');
    await p.killDaemon();

    expect(await p.settled(t)).toMatchObject({
      status: 'interrupted',
      problem: { remedy: { command: `lazy resume ${t}` } },
    });
    await p.lazy('resume', t);
    expect(await p.settled(t)).toMatchObject({ status: 'blocked', problem: null });
  });
});

test('a reply is kept although the store takes no writes when the turn ends', async () => {
  const p = project({ agent: 'await_file go; echo "The reply"' });
  const task = await p.start('t');
  const rival = openSqlite(DRIVER, join(p.layout().folder, 'store.db'), 5000);
  rival.exec('BEGIN IMMEDIATE');
  p.release(task, 'go');
  await expect.poll(() => textOf(p.layout().log)).toContain('takes no writes');
  rival.close();

  const { turns } = await p.settled('t');
  expect(turns).toMatchObject([
    {},
    { outcome: 'completed', content: expect.stringContaining('The reply') },
  ]);
});

test('ten agents that flood their output hold up neither a reader nor a stop', async () => {
  const p = project({
    agent: `await_file go; seq -f "%.0f $(printf '%0200d' 0)" 50000
      [ "$LAZY_TASK" != t0 ] || while :; do seq 50000; done`,
  });
  const client = await p.connect();
  const tasks = [];
  for (let index = 0; index < 10; index += 1) {
    await client.call('lazy/tasks/create', { code: `t${index}`, goal: 'Flood' });
    tasks.push(await client.call('lazy/turns/start', { task: `t${index}` }));
  }
  for (const task of tasks) p.release(task, 'go');

  const running = async () => {
    for (const { code } of tasks) await client.all('lazy/turns/list', { task: code });
    return (await client.all('lazy/tasks/list', { filter: 'active' })).map(({ code }) => code);
  };
  await expect.poll(running, { timeout: 100_000 }).toEqual(['t0']);
  expect(await client.call('lazy/tasks/stop', { task: 't0' })).toMatchObject({ status: 'blocked' });

  for (const task of tasks) {
    const [, reply] = await client.all('lazy/turns/list', { task: task.code });
    expect(reply.outcome).toBe(task.code === 't0' ? 'stopped' : 'completed');
    // Each printed 10 MB. What is held of it is capped, in the reply and in the log alike.
    expect(Buffer.byteLength(reply.content)).toBeLessThanOrEqual(2 * 2 ** 20);
    expect(textOf(p.homeFile(task, '../output.log')).length).toBeLessThanOrEqual(4 * 2 ** 20);
  }
  expect(textOf(p.layout().log)).not.toMatch(/error|locked|busy/i);
});
