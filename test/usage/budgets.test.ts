import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeIf } from '../support/requirements';
import { STEP_USAGE } from '../support/scripted-model';
import { terminal } from '../support/terminal';
import { ANSWER_TOKENS, modelProject, outcomes, untilWaiting } from './limited-project';

test("a task's budget cuts a runaway turn, keeps its work, and asks for a person", async () => {
  const script = `[ "$turn" = 1 ] || { ask; exit; }
    echo c > c; commit Add; echo draft > draft; while :; do ask; done`;
  const { p, model } = await modelProject(script, { limits: { task_tokens: 300 } });
  await p.start('t', '--prompt', 'The real work');

  const task = await p.lazy('wait', 't');
  expect(task).toMatchObject({
    status: 'working',
    waiting: { reason: 'budget', until: null },
    problem: {
      code: 'task_budget_spent',
      message: expect.stringMatching(/^t has used \d+ tokens, and limits.task_tokens allows 300/),
      remedy: { command: 'lazy config set limits.task_tokens 600' },
    },
  });
  // Three answers spend it, and the fourth is cut as it begins.
  expect(model.requests).toHaveLength(4);
  // This agent reports nothing, so the turn's usage is what the proxy saw.
  expect((await p.lazy('stats', 'tokens', '--task', 't')).tokens.total).toEqual({
    tokens: 3 * (ANSWER_TOKENS + STEP_USAGE.cacheReadTokens),
    isPartial: false,
  });
  expect(existsSync(join(task.worktree, 'draft'))).toBe(true);
  expect(await p.text('messages')).toContain('t has spent its token budget');
  expect(await p.lazy('blocked')).toEqual([]);
  expect((await p.lazy('unblock', 't', '-m', 'Be brief')).waiting).toEqual(task.waiting);
  expect((await p.lazy('resume', 't')).waiting).toEqual(task.waiting);

  await p.killDaemon();
  expect((await p.lazy('stats', 'limits')).tasks).toMatchObject({
    items: [{ task: 't', left: 0 }],
    waiting: ['t'],
  });
  await p.lazy('config', 'set', 'limits.task_tokens', '6000');
  const done = await p.settled('t');
  expect(done).toMatchObject({ status: 'blocked', problem: null });
  expect(outcomes(done)).toEqual(['interrupted', 'completed']);
  expect(p.prompt(done, 2)).toMatch(/The real work[^]*Be brief/);
  expect(await p.text('messages')).not.toContain('token budget');
});

test("the day's budget counts asks, refuses them once spent, and holds turns until midnight", async () => {
  const script = 'ask; [ "$LAZY_TURN_KIND" != work ] || { echo c > c; commit Add; }; echo Done';
  const { p } = await modelProject(script, { limits: { daily_tokens: 2 * ANSWER_TOKENS } });
  // Midnight would end the test's day, so the daemon is put where it is about noon.
  const offset = new Date().getUTCHours() - 12;
  p.env.TZ = `Etc/GMT${offset < 0 ? '' : '+'}${offset}`;
  await p.work('a');
  // The answer that spends the budget still reaches the agent.
  expect(await p.text('ask', 'a', '-m', 'Why?')).toContain('Done');
  const { daily } = await p.lazy('stats', 'limits');
  expect(daily).toMatchObject({ used: 2 * ANSWER_TOKENS, left: 0 });
  expect(new Date(daily.resetsAt).getUTCHours()).toBe((24 + offset) % 24);

  expect(await p.refusal('ask', 'a', '-m', 'And then?')).toMatchObject({
    code: 'daily_budget_spent',
    remedy: { next: expect.stringContaining('Your question is saved') },
  });
  expect(await p.text('threads', 'a')).toContain('And then?');
  expect(await p.refusal('review', 'a')).toMatchObject({ code: 'daily_budget_spent' });

  await p.start('b');
  await untilWaiting(p, 'b', { reason: 'budget', until: daily.resetsAt });
  const waiter = p.background('wait', 'b');
  await expect.poll(() => waiter.output.stderr).toContain('lazy config set limits.daily_tokens');
  p.configure({ limits: { daily_tokens: 10_000 } });
  expect(await waiter.exited).toBe(0);
  expect(outcomes(await p.lazy('show', 'b'))).toEqual(['completed']);
});

describeIf('tmux', 'loop', () => {
  test('says why it passes over a task that has spent its budget', async () => {
    const { p } = await modelProject('while :; do ask; done', { limits: { task_tokens: 100 } });
    await p.lazy('create', '--code', 't', '--goal', 'Run away');
    const { enter } = terminal(p, {}, { columns: 100, rows: 40 });
    await enter('lazy loop t', /lazy config set limits.task_tokens[^]*Skipped: t/);
    expect(await p.lazy('stop', 't')).toMatchObject({ status: 'blocked', problem: null });
    await expect.poll(() => p.lazy('messages')).toEqual([]);
  });
});

test('a turn that is stopped has the tokens that the proxy saw', async () => {
  const { p } = await modelProject('ask; ask; await_file never');
  await p.start('t');
  await expect
    .poll(async () => (await p.lazy('stats', 'audit')).items, { interval: 300 })
    .toHaveLength(2);
  await p.lazy('stop', 't', '--reason', 'Enough');
  expect((await p.lazy('show', 't')).turns.at(-1)).toMatchObject({
    outcome: 'stopped',
    usage: { inputTokens: 2 * STEP_USAGE.inputTokens, outputTokens: 2 * STEP_USAGE.outputTokens },
  });
});
