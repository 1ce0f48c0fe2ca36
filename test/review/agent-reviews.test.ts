import { expect, test } from 'vitest';
import { project, type ProjectOptions, shellAgent, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { callTool, say, scriptedModel } from '../support/scripted-model';
import { reusedProject } from '../support/reused-project';

const reuse = reusedProject();
const p = reuse.project;

const STATEMENTS = { security: 'Nothing found.', data_integrity: 'Nothing found.' };
const CLEAN = { verdict: 'clean', ...STATEMENTS };
const FAULT = {
  verdict: 'needs_work',
  findings: [{ severity: 'high', file: 'c', line: 1, body: 'The first line is wrong.' }],
  ...STATEMENTS,
};

const submit = (review: object) => `lazy-agent call lazy_submit_review '${JSON.stringify(review)}'`;
const WRITES = `echo "turn $turn" >> c; commit Work; lazy-agent call lazy_final '{"note": "Done."}'`;

/** Gives the code for the test's task. */
async function reviewed(
  reviewer: string,
  review: Record<string, unknown>,
  more: ProjectOptions['config'] = {},
) {
  const agent = `if [ "$LAZY_TURN_KIND" = review ]; then ${reviewer}; else ${WRITES}; fi`;
  return (await reuse({ agent, config: { review, ...more } })).t;
}

const replies = (task) => task.turns.filter(({ role }) => role === 'agent');
const kinds = (task) =>
  replies(task)
    .map(({ kind }) => kind)
    .join(' ');
const gatesOf = async (t: string, ...flags: string[]) =>
  JSON.parse((await p.run(['accept', t, '--dry-run', '--json', ...flags])).stdout).gates.map(
    ({ code }) => code,
  );

test('low_high drafts at low effort, then reviews and revises at high, all in one stretch of work', async () => {
  const t = await reviewed(submit(FAULT), { mode: 'low_high' });
  const task = await p.work(t);

  expect(replies(task).map(({ kind, effort }) => `${kind} ${effort}`)).toEqual([
    'work low',
    'review high',
    'revise high',
  ]);
  expect(task.history.map(({ to }) => to)).toEqual(['backlog', 'working', 'blocked']);
  expect(p.prompt(task, 2)).toMatch(/You wrote this[^]*\+turn 1/);
  expect(p.prompt(task, 3)).toContain('**high**, c:1: The first line is wrong.');
  expect(await gatesOf(t)).toEqual([]);
});

test('a review that needs a person and shuts no gate is a warning, until a turn has worked on it', async () => {
  const doubt = submit({ ...FAULT, verdict: 'needs_human' });
  const t = await reviewed(`if [ $turn = 2 ]; then ${doubt}; else ${submit(CLEAN)}; fi`, {
    mode: 'low_high',
  });
  const client = await p.connect();
  const standing = () => client.call('lazy/merge/gates', { task: t });
  const warning = `The last review of ${t} says needs_human, with 1 finding that the agent has not`;

  expect(kinds(await p.work(t))).toBe('work review');
  expect(await p.text('wait', t)).toContain(warning);
  expect(await standing()).toMatchObject({
    gates: [],
    warnings: [expect.stringContaining(warning)],
  });

  p.configure({ review: { mode: 'low_high', gate: 'always' } });
  expect(await standing()).toMatchObject({ gates: [{ code: 'review_issues' }], warnings: [] });

  p.configure({ review: { mode: 'off', gate: 'auto' } });
  await client.call('lazy/turns/unblock', { task: t, message: 'Keep the line.' });
  await p.settled(t);
  expect(await standing()).toMatchObject({ gates: [], warnings: [] });
});

test("a task's own effort and review mode win over the project's", async () => {
  const t = await reviewed(submit(CLEAN), { mode: 'low_high' });

  expect(replies(await p.work(t, '--effort', 'max')).map(({ effort }) => effort)).toEqual([
    'max',
    'high',
  ]);
  expect(kinds(await p.work('unreviewed', '--review', 'off'))).toBe('work');
});

test("a separate review's finding holds accept until the agent has worked on it", async () => {
  const t = await reviewed(`if [ $turn = 2 ]; then ${submit(FAULT)}; else ${submit(CLEAN)}; fi`, {
    mode: 'separate',
  });
  const task = await p.work(t);
  expect(p.prompt(task, 2)).not.toContain('Earlier turns');
  expect(await p.lazy('review', t, '--list')).toMatchObject([
    { verdict: 'needs_work', holdsAccept: true, findings: FAULT.findings },
  ]);
  expect(await gatesOf(t, '--allow-review-issues')).toEqual([]);

  const { code, remedy } = await p.refusal('accept', t);
  expect(code).toBe('review_issues');
  await p.lazy('rpc', remedy.action.method, JSON.stringify(remedy.action.params));
  expect(kinds(await p.settled(t))).toBe('work review work review');
  expect(p.prompt(task, 3)).toContain('The first line is wrong.');
  expect(await p.lazy('accept', t)).toMatchObject({ status: 'complete' });
});

test('automatic fixes stop at their cap, and say so', async () => {
  const t = await reviewed(
    submit(FAULT),
    { mode: 'separate', auto_fix: true },
    { daemon: { max_auto_turns: 2 } },
  );
  const task = await p.work(t);

  expect(kinds(task)).toBe('work review work review work review');
  expect(task.history.at(-1).reason).toContain('daemon.max_auto_turns');
  expect(await gatesOf(t)).toEqual(['review_issues']);
});

test.each([
  ['submits nothing', 'echo "Looks clean to me"'],
  ['dies after submitting', `${submit(CLEAN)}; exit 1`],
  ['gives no findings for its verdict', `${submit({ ...FAULT, findings: [] })} || true`],
  ['leaves out a statement', `${submit({ verdict: 'clean', security: 'Fine.' })} || true`],
])('a reviewer that %s has failed, and is never clean', async (_case, reviewer) => {
  const t = await reviewed(reviewer, { mode: 'separate' });

  expect(await p.work(t)).toMatchObject({ status: 'blocked' });
  expect(await p.lazy('review', t, '--list')).toMatchObject([{ verdict: 'failed', findings: [] }]);
  expect(await p.text('wait', t)).toContain(`The last review of ${t} failed.`);
});

test('a requested review leaves the status alone, cannot commit, always counts, and can start a fix', async () => {
  const reviewer = `lazy-agent tools | grep -o '^lazy_[a-z_]*' | xargs; ${submit({ ...FAULT, verdict: 'clean' })}`;
  const t = await reviewed(reviewer, { mode: 'off', gate: 'never' });
  const before = await p.work(t);

  expect(await p.lazy('review', t)).toMatchObject({
    source: 'requested',
    verdict: 'needs_work',
    holdsAccept: true,
  });
  const after = await p.lazy('show', t);
  expect([after.history, after.final]).toEqual([before.history, before.final]);
  expect(replies(after)[1].content).not.toMatch(/lazy_commit|lazy_final/);

  await p.lazy('review', t, '--fix');
  expect(kinds(await p.settled(t))).toBe('work review review work');
  expect(await gatesOf(t)).toEqual([]);
});

test.each(['stop', 'kill'])(
  'a %s in the middle of an automatic review leaves nothing stuck',
  async (how) => {
    const t = await reviewed(`[ $turn != 2 ] || await_file never; ${submit(CLEAN)}`, {
      mode: 'low_high',
    });
    const task = await p.start(t);
    await expect.poll(() => textOf(p.homeFile(task, 'prompt-2'))).not.toBe('');
    await (how === 'stop' ? p.lazy('stop', t) : p.killDaemon());

    const after = await p.settled(t);
    expect(after).toMatchObject({ status: 'blocked', final: { note: 'Done.' } });
    expect(kinds(after)).toBe(how === 'stop' ? 'work review' : 'work review review');
    expect((await p.lazy('review', t, '--list')).map(({ verdict }) => verdict)).toEqual(
      how === 'stop' ? ['failed'] : ['clean'],
    );
  },
);

test('uncommitted work gets one nudge, whether or not that helps', async () => {
  const script = shellAgent(
    `echo x > draft; [ "$LAZY_TURN_KIND$LAZY_TASK" != nudgeheeds ] || commit Draft`,
    { env: { TAKES_NUDGES: '1' } },
  );
  p.resetConfig({ agents: { script } });
  const [heeds, ignores] = [await p.work('heeds'), await p.work('ignores')];

  expect([kinds(heeds), kinds(ignores)]).toEqual(['work nudge', 'work nudge']);
  expect(heeds.turns[2]).toMatchObject({
    actor: 'system',
    content: expect.stringContaining('"draft"'),
  });
  expect(heeds.commits).toHaveLength(1);
});

test('a post_turn that fails is shown in place of a review, and its remedy tells the agent', async () => {
  const post_turn = 'grep -q "turn 2" c || { echo "1 test failed"; exit 1; }';
  const t = await reviewed(submit(CLEAN), { mode: 'separate' }, { automation: { post_turn } });
  const task = await p.work(t);
  expect([kinds(task), task.problem.code]).toEqual(['work', 'post_turn_failed']);

  const { method, params } = task.problem.remedy.action;
  await p.lazy('rpc', method, JSON.stringify(params));
  const after = await p.settled(t);
  expect([kinds(after), after.problem]).toEqual(['work work review', null]);
  expect(p.prompt(task, 2)).toContain('1 test failed');
});

test('a dry run lists every gate at once, and approvals count only for an accept that goes through', async () => {
  const agent = `case "$LAZY_TURN_KIND$turn" in
    review*) ${submit(FAULT)};;
    work1) echo new > a; echo new > b; echo c > c; commit Work; lazy-agent call lazy_final '{}'; echo x > draft
      lazy-agent call lazy_raise '{"blocking": true, "content": "Which database?"}';;
    *) await_file never;; esac`;
  const { t } = await reuse({
    agent,
    config: { review: { mode: 'separate' }, permissions: { protected: ['a', 'b'] } },
  });
  expect(await p.work(t)).toMatchObject({ status: 'conflict' });
  await p.lazy('protected', t, '--reject', 'b');
  await p.lazy('comment', t, '--file', 'c', '--line', '1', '-m', 'Why?');
  await p.lazy('comment', t, '-m', 'A note, which gates nothing');

  const all = [
    'dirty_worktree',
    'blocking_item',
    'protected_undecided',
    'protected_rejected',
    'review_issues',
    'queued_comments',
  ];
  expect(await gatesOf(t, '--head', 'abcdef0')).toEqual([...all, 'head_moved']);
  expect(await p.run(['accept', t, '--dry-run'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Which database?'),
  });
  const waivers = [
    '--approve-file',
    'a',
    '--approve-file',
    'b',
    '--allow-review-issues',
    '--allow-queued-comments',
  ];
  expect(await gatesOf(t, ...waivers)).toEqual(all.slice(0, 2));

  await p.refusal('accept', t, ...waivers);
  expect(await gatesOf(t)).toEqual(all);
  await p.lazy('unblock', t, '-m', 'Go on');
  expect((await gatesOf(t)).slice(0, 3)).toEqual([
    'wrong_status',
    'dirty_worktree',
    'blocking_item',
  ]);
  await p.lazy('stop', t);
});

test.each(['review', 'ask'])(
  'a running %s holds accept, and ends with a stop or a close',
  async (kind) => {
    const { t } = await reuse({
      agent: `[ "$LAZY_TURN_KIND" = work ] || await_file never; ${WRITES}`,
    });
    const task = await p.work(t);
    const read = async (run: number) => {
      const reader = p.background(kind, t, ...(kind === 'ask' ? ['-m', 'Why?'] : []));
      await expect.poll(() => textOf(p.homeFile(task, `prompt-${run}`))).not.toBe('');
      return reader;
    };

    const stopped = await read(2);
    expect(await p.refusal('accept', t)).toMatchObject({ code: 'reader_running' });
    expect(await p.lazy('stop', t)).toMatchObject({ status: 'blocked', stopped: null });
    expect([await stopped.exited, await gatesOf(t)]).toEqual([1, []]);

    await read(3);
    expect(await p.lazy('close', t)).toMatchObject({ status: 'abandoned', problem: null });
  },
);

test.each(['killed', 'stopped'])(
  'a daemon that is %s during post_turn keeps the turn, and runs the check again',
  async (how) => {
    const post_turn = '[ ! -e "$HOME/checking" ] || exit 1; echo yes > "$HOME/checking"; sleep 600';
    const t = await reviewed(submit(CLEAN), { mode: 'off' }, { automation: { post_turn } });
    const task = await p.start(t);
    await expect.poll(() => textOf(p.homeFile(task, 'checking'))).not.toBe('');
    await (how === 'killed' ? p.killDaemon() : p.lazy('daemon', 'stop'));

    const after = await p.settled(t);
    expect(replies(after)).toMatchObject([{ kind: 'work', outcome: 'completed' }]);
    expect(after.problem.code).toBe('post_turn_failed');
  },
);

test("feedback sent during a turn waits for a person's turn, and does not ride lazy's fix", async () => {
  const t = await reviewed(`await_file go; [ $turn != 2 ] || ${submit(FAULT)}`, {
    mode: 'separate',
    auto_fix: true,
  });
  const task = await p.start(t);
  await expect.poll(() => textOf(p.homeFile(task, 'prompt-2'))).not.toBe('');
  await p.refusal('unblock', t, '-m', 'My own words');
  p.release(task, 'go');

  expect((await p.settled(t)).queuedFeedback).toMatchObject([{ body: 'My own words' }]);
  expect(p.prompt(task, 3)).not.toContain('My own words');
});

describeIf('claude', 'the real Claude Code', () => {
  test.each(['low_high', 'separate'])('reviews read-only in mode %s', async (mode) => {
    const lazyTool = (name: string, input: object) => callTool(`mcp__lazy__lazy_${name}`, input);
    const model = await scriptedModel([
      callTool('Bash', { command: 'echo draft > c' }),
      lazyTool('commit', { message: 'Draft' }),
      lazyTool('final', {}),
      say("The writer's reply."),
      lazyTool('submit_review', FAULT),
      say("The reviewer's reply."),
      say('Nothing to change.'),
    ]);
    const p = project({
      runner: 'docker',
      config: {
        agent: { agent_id: 'claude-code' },
        agents: { 'claude-code': { endpoint: model.url, credential: 'none' } },
        runner: { network: 'none' },
        review: { mode, auto_fix: true },
      },
    });
    const isOwn = mode === 'low_high';
    const task = await p.work('t');

    expect(kinds(task)).toBe(isOwn ? 'work review revise' : 'work review work');
    const [review, , last] = model.requests.slice(4).map(({ body }) => body);
    const tools = review.tools!.map(({ name }) => name);
    expect(tools).toEqual(
      expect.arrayContaining(['Read', 'mcp__lazy__lazy_submit_review', 'mcp__lazy__lazy_diff']),
    );
    expect(tools.filter((name) => /^(Bash|Edit|Write)$|lazy_commit/.test(name))).toEqual([]);
    expect(JSON.stringify(review.messages).includes("The writer's reply.")).toBe(isOwn);
    expect(JSON.stringify(last.messages)).toMatch(/The writer's reply\..*The first line is wrong/);
    expect(JSON.stringify(last.messages).includes("The reviewer's reply.")).toBe(isOwn);
    expect(await p.containers()).toHaveLength(1);
  });
});
