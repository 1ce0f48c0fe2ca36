import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isRunning, project, shellAgent, textOf } from '../support/project';
import { writeFiles } from '../support/sandbox';
import { reusedProject } from '../support/reused-project';

const reuse = reusedProject();

describe('from create to accept', () => {
  test('a task is worked on, takes feedback, and lands as one commit', async () => {
    const p = project({
      agent: `echo "turn $turn" >> c; commit "Turn $turn"
        lazy-agent call lazy_final '{"note": "Adds c."}' > /dev/null; echo "Reply $turn"`,
    });
    const base = p.git('rev-parse', 'HEAD');

    const created = await p.lazy('create', '--goal', 'Add c', '--prompt', 'Write the file c.');
    expect(created).toMatchObject({
      code: 'add-c',
      goal: 'Add c',
      status: 'backlog',
      type: 'task',
      parent: null,
      branch: 'lazy/add-c',
      target: 'main',
      worktree: null,
      head: null,
      waiting: null,
    });

    await p.lazy('start', created.id.slice(0, 8));
    const first = await p.settled('add-c');
    expect(first).toMatchObject({ status: 'blocked', final: { note: 'Adds c.' } });
    await p.lazy('unblock', 'add-c', '-m', 'One more line.');
    const second = await p.settled('add-c');

    const person = { kind: 'work', role: 'human', actor: 'human', actorName: 'Test User' };
    const agent = {
      kind: 'work',
      role: 'agent',
      actor: 'agent',
      usage: null,
      outcome: 'completed',
    };
    expect(second.turns).toMatchObject([
      { ...person, number: 1, content: 'Write the file c.' },
      { ...agent, number: 1, commitBefore: base, commitAfter: first.head },
      { ...person, number: 2, content: 'One more line.' },
      { ...agent, number: 2, commitBefore: first.head, commitAfter: second.head },
    ]);
    expect(second.turns[3].content.trim()).toBe('Reply 2');
    expect(p.prompt(second, 2)).toMatch(/Goal: Add c[^]*Reply 1[^]*One more line\.\n$/);

    const accepted = await p.lazy('accept', 'add-c', '--reason', 'Looks right');
    expect(accepted).toMatchObject({ status: 'complete', worktree: null, pending: [] });
    expect(p.git('log', '--format=%H %P', '-1')).toBe(`${accepted.commit} ${base}`);
    expect(p.git('log', '--format=%an%n%B', '-1')).toBe(
      `Test User\nAdd c\n\nAdds c.\n\nAccepted: Looks right\n\nLazy-Task: ${created.id}`,
    );
    expect(readFileSync(join(p.root, 'c'), 'utf8')).toBe('turn 1\nturn 2\n');

    const { history } = await p.lazy('show', 'add-c');
    expect(history.map(({ to, actor }) => `${to} ${actor}`)).toEqual([
      'backlog human',
      'working human',
      'blocked system',
      'working human',
      'blocked system',
      'merging human',
      'complete human',
    ]);
    expect(await p.lazy('list')).toEqual([]);
    expect(await p.lazy('list', '--all')).toMatchObject([{ code: 'add-c' }]);
    expect(await p.text('diff', 'add-c', '--name-only')).toBe('c\n');
  });

  test('a piped diff is a patch that git applies, binary and non-UTF-8 files included', async () => {
    const { p, t } = await reuse({
      agent: `printf '\\000\\001\\377' > image; printf 'caf\\351\\r\\n' > latin; mv a moved; seq 400000 > big; commit Change`,
    });
    const task = await p.work(t);

    const command = `"$0" "$1" diff ${t} | git apply --index`;
    const cli = join(import.meta.dirname, '../../dist/cli.js');
    execFileSync('sh', ['-c', command, process.execPath, cli], {
      cwd: p.root,
      env: p.env,
      stdio: 'pipe',
    });

    expect(p.git('write-tree')).toBe(p.git('rev-parse', `${task.head}^{tree}`));
    expect((await p.lazy('diff', t, '--stat')).files).toMatchObject([
      { path: 'big', status: 'added', additions: 400000 },
      { path: 'image', additions: null },
      { path: 'latin' },
      { path: 'moved', oldPath: 'a', status: 'renamed' },
    ]);
  });

  test("a diff shows one turn, and leaves out the target's own progress", async () => {
    const { p, t } = await reuse({ agent: 'echo x > "file-$turn"; commit Add' });
    await p.work(t);
    p.commit({ upstream: 'new\n' });
    await p.lazy('unblock', t, '-m', 'More');
    await p.settled(t);

    expect(await p.text('diff', t, '--name-only')).toBe('file-1\nfile-2\n');
    expect(await p.text('diff', t, '--name-only', '--turn', '2')).toBe('file-2\n');
    expect(await p.refusal('diff', t, '--turn', '3')).toMatchObject({ code: 'turn_not_found' });
  });

  test('an edit is kept as a version and reaches the next turn', async () => {
    const { p, t } = await reuse();
    await p.lazy('create', '--code', t, '--goal', 'First goal', '--prompt', 'First prompt');
    await p.lazy('start', t);
    const task = await p.settled(t);
    await p.lazy('edit', t, '--goal', 'Second goal');
    await p.run(['edit', t], { input: 'Second prompt' });
    await p.lazy('resume', t);
    await p.settled(t);

    expect(p.prompt(task, 2)).toMatch(
      /Goal: Second goal[^]*edited after your last turn[^]*Second prompt/,
    );
    expect((await p.lazy('show', t, '--history')).prompts).toMatchObject([
      { version: 1, goal: 'First goal', prompt: 'First prompt' },
      { version: 2, goal: 'Second goal', prompt: 'First prompt' },
      { version: 3, goal: 'Second goal', prompt: 'Second prompt' },
    ]);
  });

  test('a model, effort or agent that is given to one turn sticks', async () => {
    const { p, t } = await reuse({
      config: { agents: { other: shellAgent('echo other', { model: 'its-own' }) } },
    });
    await p.work(t, '--model', 'big', '--effort', 'high');
    for (const choice of [[], ['--agent', 'other'], []]) {
      await p.lazy('unblock', t, '-m', 'Again', ...choice);
      await p.settled(t);
    }

    const replies = (await p.lazy('show', t)).turns.filter(({ role }) => role === 'agent');
    expect(replies.map((turn) => `${turn.actorName} ${turn.model} ${turn.effort}`)).toEqual([
      'script big high',
      'script big high',
      'other its-own high',
      'other its-own high',
    ]);
    expect(await p.refusal('resume', t, '--agent', 'nobody')).toMatchObject({
      code: 'unknown_agent',
    });
  });
});

describe('a running task', () => {
  const WAITS = `lazy-agent call lazy_update_progress '{"message": "Thinking hard"}' > /dev/null
    echo "line one"; await_file go; echo "line two"`;

  test('shows in active with its progress, and then in blocked', async () => {
    const { p, t } = await reuse({ agent: WAITS });
    const task = await p.start(t);
    await p.lazy('create', '--goal', 'Later');

    await expect
      .poll(() => p.lazy('active'))
      .toMatchObject([{ code: t, progress: 'Thinking hard' }]);
    expect(await p.lazy('blocked')).toEqual([]);
    expect(await p.refusal('wait', t, '--timeout', '0.1')).toMatchObject({
      code: 'wait_timed_out',
    });
    expect(await p.refusal('accept', t)).toMatchObject({
      code: 'wrong_status',
      remedy: { command: `lazy wait ${t}` },
    });

    p.release(task, 'go');
    await p.lazy('wait', t);
    expect(await p.lazy('blocked')).toMatchObject([{ code: t, progress: null }]);
    expect(await p.lazy('status')).toMatchObject({
      counts: { backlog: 1, blocked: 1 },
      active: [],
    });
    expect(await p.refusal('wait', '--next')).toMatchObject({ code: 'nothing_active' });
  });

  test('can be watched until its turn ends', async () => {
    const { p, t } = await reuse({ agent: WAITS });
    const task = await p.start(t);
    const watcher = p.background('watch', t);

    await expect.poll(() => watcher.output.stdout).toContain('line one');
    expect(watcher.output.stdout).not.toContain('line two');
    p.release(task, 'go');

    expect(await watcher.exited).toBe(0);
    expect(watcher.output.stdout).toMatch(/line two\n\[lazy\] Turn 1 completed/);
  });

  test('ends the wait for several if it is the first to need a person', async () => {
    const { p } = await reuse({ agent: 'await_file go' });
    await p.start('slow');
    const quick = await p.start('quick');
    const waiting = p.lazy('wait', 'slow', 'quick');
    p.release(quick, 'go');

    expect(await waiting).toMatchObject({ code: 'quick', status: 'blocked' });
  });

  test('rests with its work when it is stopped, and the agent is told why', async () => {
    const { p, t } = await reuse({
      agent: '[ $turn = 2 ] || { echo half > draft; echo begun; await_file never; }',
    });
    const task = await p.start(t);
    await expect.poll(() => textOf(join(task.worktree, 'draft'))).toBe('half\n');

    const stopped = await p.lazy('stop', t, '--reason', 'Wrong way');
    expect(stopped).toMatchObject({
      status: 'blocked',
      stopped: { reason: 'Wrong way' },
      problem: null,
    });
    expect(await p.lazy('status', t)).toMatchObject({ uncommitted: { files: ['draft'] } });

    await p.lazy('unblock', t, '-m', 'This way');
    const done = await p.settled(t);
    expect(done.stopped).toBeNull();
    expect(done.turns.filter(({ kind }) => kind === 'work').map(({ outcome }) => outcome)).toEqual([
      'stopped',
      'stopped',
      'completed',
      'completed',
    ]);
    expect(p.prompt(task, 2)).toMatch(/It was stopped: Wrong way[^]*This way/);
  });

  test('keeps feedback for its next turn, and is not accepted with that unseen', async () => {
    const { p, t } = await reuse({ agent: 'await_file go; echo c > c; commit Add' });
    const task = await p.start(t);
    await expect.poll(() => textOf(p.homeFile(task, 'prompt-1'))).not.toBe('');
    expect((await p.refusal('unblock', t, '-m', 'Do not ship')).remedy.next).toContain(
      'feedback is saved',
    );
    p.release(task, 'go');

    expect((await p.settled(t)).queuedFeedback).toMatchObject([{ body: 'Do not ship' }]);
    expect(await p.refusal('accept', t)).toMatchObject({ code: 'queued_comments' });
    expect(await p.lazy('accept', t, '--allow-queued-comments')).toMatchObject({
      status: 'complete',
    });
  });

  test('rests only once its agent has ended, however many people stop it', async () => {
    const { p, t } = await reuse({
      agent: `trap '' TERM; echo $$ > "$HOME/pid"; while :; do sleep 0.1 || true; done`,
    });
    const task = await p.start(t);
    await expect.poll(() => textOf(p.homeFile(task, 'pid'))).not.toBe('');
    const client = await p.connect();

    const stops = [1, 2].map(() => client.call('lazy/tasks/stop', { task: t }));
    await Promise.race(stops);
    expect(isRunning(Number(textOf(p.homeFile(task, 'pid'))))).toBe(false);
    await Promise.all(stops);
  });

  test('is stopped first when it is closed', async () => {
    const { p, t } = await reuse({ agent: 'await_file never' });
    const { worktree } = await p.start(t);

    expect(await p.lazy('close', t, '--reason', 'Not needed')).toMatchObject({
      status: 'abandoned',
    });
    expect(existsSync(worktree)).toBe(false);
    expect((await p.lazy('show', t)).history.at(-1).reason).toBe('Closed: Not needed');
  });
});

describe('reopening', () => {
  test('a rejected task brings its commits back', async () => {
    const { p, t } = await reuse();
    const task = await p.work(t);
    await p.lazy('reject', t, '--reason', 'No');
    expect(p.git('branch', '--list', 'lazy/*')).toBe('');
    expect(await p.refusal('create', '--code', t, '--goal', 'Again')).toMatchObject({
      code: 'code_taken',
    });

    expect(await p.lazy('reopen', t)).toMatchObject({ status: 'blocked', head: task.head });
    await p.lazy('accept', t);
    expect(p.git('show', 'main:c')).toBe('turn 1');
  });

  test('an accepted task shows and lands only what it does afterwards', async () => {
    const { p, t } = await reuse();
    await p.work(t);
    await p.lazy('accept', t);
    p.commit({ b: 'changed since\n' });

    await p.lazy('reopen', t);
    expect(await p.text('diff', t)).toBe('');
    expect(await p.refusal('accept', t)).toMatchObject({ code: 'no_changes' });
    await p.lazy('unblock', t, '-m', 'More');
    await p.settled(t);
    await p.lazy('accept', t);

    expect(p.git('show', '--format=', '--numstat')).toBe('1\t0\tc');
    expect(p.git('show', 'main:b')).toBe('changed since');
  });

  test('an accepted task that was taken off its target lands whole again', async () => {
    const { p, t } = await reuse();
    await p.work(t);
    await p.lazy('accept', t);
    p.git('reset', '--quiet', '--hard', 'HEAD~1');

    await p.lazy('reopen', t);
    await p.lazy('accept', t);
    expect(p.git('show', 'main:c')).toBe('turn 1');
  });

  test('a task that never ran returns it to the backlog', async () => {
    const { p, t } = await reuse();
    await p.lazy('create', '--code', t, '--goal', 'Later');
    await p.lazy('close', t);

    expect(await p.lazy('reopen', t)).toMatchObject({ status: 'backlog' });
  });
});

describe("an agent's tools", () => {
  test('report its own task, and refuse with the way forward', async () => {
    const { p, t } = await reuse({
      agent: `lazy-agent tools | grep -o '^lazy_[a-z_]*' | sort | xargs
        lazy-agent call lazy_commit '{"message": "Nothing"}' 2>&1 || echo "refused $?"
        echo x > one; echo y > two
        lazy-agent call lazy_commit '{"message": "One", "files": ["one"]}' > /dev/null
        lazy-agent call lazy_final '{}' 2>&1 || echo "refused $?"
        lazy-agent call lazy_denied '{"reason": "It holds secrets."}'
        lazy-agent call lazy_status`,
    });
    const task = await p.work(t);
    const reply = task.turns[1].content.trim();

    const tools = reply.split('\n')[0].split(' ');
    expect(tools).toEqual(
      expect.arrayContaining(['lazy_commit', 'lazy_final', 'lazy_status', 'lazy_update_progress']),
    );
    expect(tools).not.toContain('lazy_submit_review');
    expect(reply).toContain('\nIt holds secrets.\n');
    expect(reply).toMatch(/refused 1[^]*1 uncommitted file\.\ntwo\nCommit them[^]*refused 1/);
    expect(JSON.parse(reply.split('\n').at(-1))).toMatchObject({
      code: t,
      head: task.head,
      uncommitted: ['two'],
    });
    expect(task.final).toBeNull();
  });

  test("take neither an earlier turn's token nor another task's", async () => {
    const { p, t } = await reuse({
      agent: `echo "$LAZY_MCP_TOKEN" > "$HOME/token-$turn"
        if [ "$LAZY_TASK" = holder ]; then await_file never; fi
        for file in "$HOME"/token-1 "$HOME"/borrowed; do
          [ $turn = 1 ] || LAZY_MCP_TOKEN=$(cat "$file") lazy-agent call lazy_status 2>&1 || true
        done`,
    });
    const holder = await p.start('holder');
    const task = await p.work(t);
    await expect.poll(() => textOf(p.homeFile(holder, 'token-1'))).not.toBe('');
    writeFiles('/', { [p.homeFile(task, 'borrowed')]: textOf(p.homeFile(holder, 'token-1')) });

    await p.lazy('resume', t);
    const reply = (await p.settled(t)).turns[3].content;
    expect(reply.match(/belongs to no running turn/g)).toHaveLength(2);
    expect(reply).not.toContain('"goal"');
  });
});
