import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { spendingOf } from '../../server/merge/attempts/spending';
import { attemptCode, firstFreeCode, isTaskCode } from '../../shared/task-code';
import { refusalOf } from '../git/project';
import { shellAgent, textOf } from '../support/project';
import { writeFiles } from '../support/sandbox';
import { drivenProject } from './driven-project';

const WORKS = 'echo "$LAZY_TASK" > shared; echo own > "$LAZY_TASK"; commit Work';
const AGENTS = {
  quick: shellAgent(`${WORKS}; echo "$TOKEN" > "$HOME/token"; echo "Did it as $LAZY_TASK."`),
  slow: shellAgent(`${WORKS}; echo draft > draft; echo yes > "$HOME/ready"; await_file go`),
};

async function contested(config: object = {}) {
  const p = await drivenProject({ config: { agents: AGENTS, ...config } });
  return {
    ...p,
    attempts: async (code: string, ...names: string[]) =>
      (await p.call('attempts/start', code, { agents: names.map((agent) => ({ agent })) }))
        .attempts,
    compare: async (code: string) => (await p.call('attempts/compare', code)).attempts,
    codes: async () =>
      (await p.client.all('lazy/tasks/list', { filter: 'all' })).map(({ code }) => code),
    async ready(code: string) {
      const file = p.homeFile(await p.show(code), 'ready');
      await expect.poll(() => textOf(file)).toBe('yes\n');
    },
  };
}

test("an attempt's code keeps its profile's name, however long the task's is", () => {
  const taken = new Set<string>();
  for (let count = 0; count < 10; count += 1) {
    taken.add(firstFreeCode(attemptCode('x'.repeat(63), 'Local_Qwen'), (code) => taken.has(code)));
  }
  expect(
    [...taken].filter((code) => isTaskCode(code) && /x-local-qwen(-\d+)?$/.test(code)),
  ).toHaveLength(10);
  expect(attemptCode('parser', 'codex')).toBe('parser-codex');
});

test('time and tokens add up what is known, and count the turns that are not', () => {
  const usage = { inputTokens: 10, outputTokens: 0, cacheReadTokens: null, cacheWriteTokens: null };
  expect(
    spendingOf([
      { startedAt: 0, endedAt: 2000, outcome: 'completed', usage },
      { startedAt: 2000, endedAt: 9_000_000, outcome: 'interrupted', usage: null },
      { startedAt: 9_000_000, endedAt: 9_000_500, outcome: 'failed', usage },
      { startedAt: 9_001_000, endedAt: null, outcome: null, usage: null },
    ]),
  ).toEqual({
    time: { ranMs: 2500, runningSince: new Date(9_001_000).toISOString(), unknownTurns: 1 },
    tokens: { usage: { ...usage, inputTokens: 20 }, unknownTurns: 1 },
  });
  expect(spendingOf([])).toMatchObject({ time: { ranMs: null }, tokens: { usage: null } });
});

test('attempts get all that the task has, and are compared on what was recorded for their heads', async () => {
  const review = { verdict: 'clean', findings: [], security: 'None.', data_integrity: 'None.' };
  const p = await contested({
    agents: {
      ...AGENTS,
      careful: shellAgent(`if [ "$LAZY_TURN_KIND" = review ]; then
          lazy-agent call lazy_submit_review '${JSON.stringify(review)}'; exit; fi
        ${WORKS}; lazy-agent call lazy_final '{"note": "All done."}'`),
    },
    automation: { post_turn: '[ ! -e t-quick ]' },
  });
  writeFiles(p.box.folder, { 'spec.txt': 'The spec.' });
  const attach = ['--attach', join(p.box.folder, 'spec.txt')];
  await p.lazy(
    'create',
    '--code',
    't',
    '--goal',
    'Do it',
    '--prompt',
    'In detail.',
    '--type',
    'fix',
    '--tag',
    'x',
    ...attach,
  );
  await p.call('env/set', 't', { name: 'TOKEN', value: 'made-up-value' });
  await p.lazy('comment', 't', '-m', 'Mind the gap.');
  const started = await p.run([
    'start',
    't',
    '--agents',
    'careful,quick:big:7b,quick',
    '--effort',
    'high',
  ]);
  expect(started.stdout).toMatch(/^t-quick +quick · big:7b /m);
  expect(started.stderr.match(/not sandboxed/g)).toHaveLength(1);

  const tasks = await Promise.all(['t', 't-quick', 't-quick-2'].map(p.rested));
  const same = {
    goal: 'Do it',
    type: 'fix',
    tags: ['x'],
    effort: 'high',
    base: p.git('rev-parse', 'main'),
  };
  expect(tasks).toMatchObject([
    { ...same, agent: 'careful', model: null, attempt: { of: 't', number: 1, count: 3 } },
    { ...same, agent: 'quick', model: 'big:7b', attempt: { number: 2 } },
    { ...same, agent: 'quick', model: null, attempt: { number: 3 } },
  ]);
  for (const task of tasks) {
    for (const part of ['In detail.', 'spec.txt', 'Mind the gap.']) {
      expect(p.prompt(task, 1)).toContain(part);
    }
  }
  expect(textOf(p.homeFile(tasks[2], 'token'))).toBe('made-up-value\n');

  await p.call('reviews/run', 't');
  const results = ({ checks }) => checks.map(({ result }) => result);
  const { attempts } = await p.lazy('compare', 't-quick');
  expect(attempts.map(results)).toEqual([
    ['passed', 'not_run', 'passed'],
    ['failed', 'not_run', 'not_run'],
    ['passed', 'not_run', 'not_run'],
  ]);
  expect(attempts[0].summary).toBe('All done.');
  expect(attempts[1]).toMatchObject({
    model: 'big:7b',
    summary: 'Did it as t-quick.',
    tokens: { usage: null, unknownTurns: 1 },
    time: { ranMs: expect.any(Number), runningSince: null },
    change: {
      ...{ fileCount: 2, additions: 2, deletions: 0, uniqueCount: 1 },
      files: [
        { path: 't-quick', isUnique: true },
        { path: 'shared', isUnique: false },
      ],
    },
  });
  expect(await p.text('compare', 't')).toMatch(
    /2\. t-quick [^]*Only here +t-quick\n +Post-turn check +failed[^]*Tokens +not recorded[^]*lazy diff t-quick\n/,
  );
  expect(await p.text('list')).toMatch(/t-quick-2 .*\(attempt 3 of 3\) Do it/);
  expect(await p.text('show', 't-quick')).toMatch(/Attempt +2 of 3; see "lazy compare t"/);

  p.box.gitIn(tasks[0].worktree!)('commit', '--allow-empty', '-m', 'By hand');
  expect(results((await p.compare('t'))[0])).toEqual(['not_run', 'not_run', 'not_run']);

  writeFiles(tasks[1].worktree!, { forgotten: 'Never committed.' });
  const reused = async () =>
    (await p.call('attempts/compare', 't', { reusesListing: true })).attempts[1].uncommitted?.count;
  expect(await reused()).toBe(0);
  expect((await p.compare('t')).map(({ uncommitted }) => uncommitted?.count)).toEqual([0, 1, 0]);
  expect(await reused()).toBe(1);
  expect((await p.text('compare', 't')).match(/Uncommitted +\S+/g)).toEqual([
    expect.stringMatching(/ forgotten$/),
  ]);

  const gitDir = p.box.gitIn(tasks[0].worktree!)('rev-parse', '--absolute-git-dir').trim();
  writeFiles(gitDir, { index: 'damaged' });
  expect((await p.compare('t')).map(({ uncommitted }) => uncommitted && uncommitted.count)).toEqual(
    [null, 1, 0],
  );
  expect(await p.text('compare', 't')).toMatch(/Uncommitted +not known/);
});

test('a refusal changes nothing, and a repeated request starts nothing twice', async () => {
  const p = await contested();
  await p.create('t');
  const refused = (...args: string[]) => p.refusal('start', ...args).then(({ code }) => code);
  expect(await refused('--goal', 'New', '--agents', 'quick,nobody')).toBe('unknown_agent');
  expect(await refused('t', '--tag', 'x', '--agents', 'quick,claude-code')).toBe(
    'missing_credential',
  );
  expect((await refusalOf(p.attempts('t', 'quick', 'claude-code'))).code).toBe(
    'missing_credential',
  );
  expect(await refused('t', '--agents', 'quick,quick', '--after', 't')).toBe('after_cycle');
  for (const more of [['quick'], ['quick,'], ['quick,slow', '--model', 'big']]) {
    expect((await p.run(['start', 't', '--agents', ...more])).code).toBe(2);
  }
  expect((await p.refusal('compare', 't')).code).toBe('not_an_attempt');
  await p.create('child', 't');
  expect(await refused('child', '--agents', 'quick,quick')).toBe('parent_not_started');
  expect(await p.codes()).toEqual(['t', 'child']);
  expect(await p.show('t')).toMatchObject({
    status: 'backlog',
    agent: null,
    tags: [],
    attempt: null,
  });

  const params = { agents: [{ agent: 'quick' }, { agent: 'quick' }], requestId: 'once' };
  const first = await p.call('attempts/start', 't', params);
  expect(await p.call('attempts/start', 't', params)).toEqual(first);
  expect(await refused('t', '--agents', 'quick,quick')).toBe('already_attempt');
  await p.worked('plain');
  expect(await refused('plain', '--agents', 'quick,quick')).toBe('wrong_status');
  expect(await p.codes()).toEqual(['t', 'child', 't-quick', 'plain']);
});

test('one that fails to launch is reported, and later starts from where the others did', async () => {
  const p = await contested({ automation: { pre_turn: '[ "$LAZY_TASK" != t-quick ]' } });
  const { code, stdout } = await p.run([
    'start',
    '--goal',
    'T',
    '--agents',
    'quick,quick',
    '--json',
  ]);
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    error: { code: 'pre_turn_failed', message: expect.stringContaining('t-quick did not launch') },
    attempts: [
      { refusal: null },
      { task: { status: 'backlog' }, refusal: { code: 'pre_turn_failed' } },
    ],
  });
  const { base } = await p.rested('t');

  p.git('commit', '--allow-empty', '-m', 'Later');
  p.configure({ automation: { pre_turn: 'true' } });
  await p.call('turns/start', 't-quick');
  expect(await p.rested('t-quick')).toMatchObject({ base, problem: null });
});

test('an attempt that waits for a slot starts from the same commit, or is closed unstarted', async () => {
  const p = await contested({ limits: { max_concurrent_tasks: 1 } });
  await p.create('t');
  expect(await p.attempts('t', 'slow', 'slow', 'slow')).toMatchObject([
    { refusal: null, task: { waiting: null } },
    { refusal: null, task: { waiting: { reason: 'slot' } } },
    { refusal: null, task: { waiting: { reason: 'slot' } } },
  ]);
  await p.ready('t');
  p.git('commit', '--allow-empty', '-m', 'Later');
  const { base, worktree } = await p.show('t');
  rmSync(join(worktree!, 'draft'));
  p.release(await p.show('t'), 'go');
  await Promise.all([p.rested('t'), p.ready('t-slow')]);
  expect((await p.show('t-slow')).base).toBe(base);

  expect((await p.call('merge/accept', 't')).pending).toEqual([]);
  expect(await Promise.all(['t-slow', 't-slow-2'].map(p.show))).toMatchObject([
    { status: 'abandoned' },
    { status: 'abandoned', turnCount: 0 },
  ]);
});

test('feedback that was saved while the task was queued reaches every attempt', async () => {
  const p = await contested({ limits: { max_concurrent_tasks: 1 } });
  await p.start('ahead', '--agent', 'slow');
  await p.start('t');
  await p.run(['unblock', 't', '-m', 'Mind the gap.']);
  await p.lazy('stop', 't', '--reason', 'Later');
  await p.attempts('t', 'quick', 'quick');
  expect(await Promise.all(['t', 't-quick'].map(p.show))).toMatchObject(
    Array(2).fill({ queuedFeedback: [{ body: 'Mind the gap.' }] }),
  );
});

test('accepting one closes the others with their work, and what waited follows the winner', async () => {
  const p = await contested();
  await p.create('t');
  await p.create('sub', 't');
  await p.client.call('lazy/tasks/create', { goal: 'Next', after: 't' });
  await p.attempts('t', 'slow', 'quick', 'quick');
  await Promise.all([p.ready('t'), p.rested('t-quick'), p.rested('t-quick-2')]);
  expect(await p.text('accept', 't-quick', '--dry-run')).toContain(
    'Accepting t-quick closes the other attempts: t (still working), t-quick-2.',
  );

  const { commit, pending } = await p.call('merge/accept', 't-quick');
  expect(pending).toEqual([]);
  for (const code of ['t', 't-quick-2']) {
    expect((await p.show(code)).history.at(-1)).toMatchObject({
      to: 'abandoned',
      reason: 'Closed: t-quick, another attempt, was accepted',
    });
  }
  expect(await p.rested('next')).toMatchObject({ status: 'blocked', base: commit });
  expect(await p.show('sub')).toMatchObject({ status: 'backlog', parent: null, target: 'main' });
  expect(await p.compare('t')).toMatchObject([
    { outcome: 'lost', change: { fileCount: 2 } },
    { outcome: 'won', change: { fileCount: 2 } },
    { outcome: 'lost' },
  ]);

  const { worktree, attempt } = await p.call('tasks/reopen', 't');
  expect(attempt).toBeNull();
  expect(['t', 'draft'].map((name) => readFileSync(join(worktree!, name), 'utf8'))).toEqual([
    'own\n',
    'draft\n',
  ]);
  expect((await p.call('merge/gates', 't')).gates).toMatchObject([{ code: 'dirty_worktree' }]);
  expect((await p.compare('t'))[0].outcome).toBe('reopened');
});

test('two attempts never both land, and one that is turned away leaves the field open', async () => {
  const p = await contested({ agents: { own: shellAgent('echo x > "$LAZY_TASK"; commit Work') } });
  const gate = join(p.box.folder, 'gate');
  p.configure({
    automation: { accept_check: `until [ -e ${gate} ]; do sleep 0.05; done; [ ! -e t ]` },
  });
  await p.create('t');
  await p.attempts('t', 'own', 'own', 'own');
  await Promise.all(['t', 't-own', 't-own-2'].map(p.rested));

  const first = p.refused('merge/accept', 't');
  await expect.poll(async () => (await p.show('t')).status).toBe('merging');
  expect(await p.refused('merge/accept', 't-own')).toMatchObject({
    code: 'attempt_landing',
    remedy: { command: 'lazy wait t' },
  });
  writeFiles('/', { [gate]: '' });
  expect((await first).code).toBe('check_failed');

  const { outcomes } = await p.client.call('lazy/merge/batch', { tasks: ['t-own', 't-own-2'] });
  expect(outcomes).toMatchObject([{ refusal: null }, { refusal: { code: 'attempt_landing' } }]);
  expect(['t', 't-own', 't-own-2'].filter((name) => existsSync(join(p.root, name)))).toEqual([
    't-own',
  ]);
  expect((await p.compare('t')).map(({ checks }) => checks[1].result)).toEqual([
    'failed',
    'passed',
    'not_run',
  ]);

  // As ordinary tasks, both can land.
  await p.call('tasks/reopen', 't-own-2');
  expect((await p.call('merge/accept', 't-own-2')).task.status).toBe('complete');
});

test('attempts wait together, and a wait outlasts one that is closed or redone', async () => {
  const p = await contested();
  await p.worked('first');
  await p.lazy('start', '--goal', 'T', '--agents', 'quick,quick', '--after', 'first');
  await p.client.call('lazy/tasks/create', { goal: 'Next', after: 't' });
  expect((await p.compare('t')).map(({ task }) => task.after)).toEqual(['first', 'first']);
  const { commit } = await p.call('merge/accept', 'first');
  expect(await Promise.all(['t', 't-quick'].map(p.rested))).toMatchObject([
    { base: commit },
    { base: commit },
  ]);

  await p.call('tasks/close', 't');
  expect(await p.show('next')).toMatchObject({ after: 't-quick', problem: null });
  const { task } = await p.call('tasks/redo', 't-quick');
  expect(task.attempt).toMatchObject({ of: 't', number: 3 });
  expect((await p.show('next')).after).toBe(task.code);
});

test('a daemon that dies after the landing leaves the closing to the next', async () => {
  const p = await contested({ daemon: { auto_sync: 'always' } });
  const held = join(p.box.folder, 'held');
  await p.create('t');
  await p.attempts('t', 'quick', 'slow', 'quick');
  await Promise.all([p.rested('t'), p.ready('t-slow'), p.rested('t-quick')]);
  await p.worked('sub', 't-quick');
  // A subtask that is landing in an attempt keeps it from being closed.
  p.configure({
    automation: {
      accept_check: `[ ! -e sub ] || { until [ -e ${held} ]; do sleep 0.05; done; exit 1; }`,
    },
  });
  void p.call('merge/accept', 'sub').catch(() => undefined);
  await expect.poll(async () => (await p.show('sub')).status).toBe('merging');

  expect((await p.call('merge/accept', 't')).pending).toMatchObject([{ code: 'subtask_landing' }]);
  expect((await p.show('t-slow')).status).toBe('abandoned');
  const { gates } = await p.call('merge/gates', 't-quick');
  expect(gates.map(({ code }) => code)).toContain('attempt_lost');

  await p.killDaemon();
  writeFiles('/', { [held]: '' });
  const client = await p.connect();
  await expect
    .poll(async () => (await client.call('lazy/followThrough/retry', {})).steps)
    .toEqual([]);
  expect(await p.lazy('show', 't-quick')).toMatchObject({ status: 'abandoned', turnCount: 1 });
});

test('a wait does not pass to an attempt that is itself waiting for that task', async () => {
  const p = await contested();
  await p.create('first');
  await p.lazy('start', '--goal', 'T', '--agents', 'quick,quick', '--after', 'first');
  await p.client.call('lazy/tasks/create', { goal: 'Next', after: 't' });
  await p.call('turns/start', 't-quick', { after: 'next' });
  await p.call('tasks/close', 't');
  expect(await p.show('next')).toMatchObject({ after: null, problem: { code: 'after_abandoned' } });
});
