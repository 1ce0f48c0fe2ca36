import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../support/project';
import { describeIf } from '../support/requirements';
import { callTool, say, scriptedModel } from '../support/scripted-model';

const task = 't';

describeIf('claude', 'a review of the real Claude Code', () => {
  test('comment, ask, comment, ask, unblock makes exactly three turns', async () => {
    const model = await scriptedModel([
      callTool('Bash', { command: 'printf "one\\ntwo\\n" > /workspace/a' }),
      callTool('mcp__lazy__lazy_commit', { message: 'Count' }),
      say('I counted to two.'),
      say('Because one comes first.'),
      say('Three was out of scope.'),
      say('Both are done.'),
    ]);
    const p = project({
      runner: 'docker',
      config: {
        agent: { agent_id: 'claude-code' },
        agents: { 'claude-code': { endpoint: model.url } },
        runner: { network: 'none' },
      },
      env: { ANTHROPIC_API_KEY: 'sk-ant-api03-made-up' },
    });
    await p.work(task);
    const before = model.requests.length;

    await p.text('comment', task, '--file', 'a', '--line', '1', '-m', 'C1: use digits');
    const first = await p.text('ask', task, '--file', 'a', '--line', '1', '-m', 'A1: why one?');
    await p.text('comment', task, '--file', 'a', '--line', '2', '-m', 'C2: add three');
    const second = await p.text('ask', task, '--quote', 'I counted to two.', '-m', 'A2: only?');
    await p.text('unblock', task, '-m', 'Please go on.');
    const { turns, status } = await p.settled(task);

    expect([first, second]).toEqual(['Because one comes first.\n', 'Three was out of scope.\n']);
    expect(status).toBe('blocked');
    const replies = turns.filter(({ role }) => role === 'agent').slice(1);
    expect(replies.map(({ number, kind }) => `${number} ${kind}`)).toEqual([
      ...['2 ask', '3 ask', '4 work'],
    ]);
    const requests = model.requests.slice(before).map(({ body }) => body.messages);
    const prompts = requests.map((all) => JSON.stringify(all.findLast((m) => m.role === 'user')));
    expect(prompts.map((prompt) => prompt.match(/\b[AC][12]:/g))).toEqual([
      ['A1:'],
      ['A2:'],
      ['C1:', 'C2:'],
    ]);
    expect(prompts[2]).toMatch(/a, line 1.*one.*C1.*a, line 2.*two.*C2.*Please go on/);
    // Only the writer's own session has its reply as a message of the model's.
    expect(JSON.stringify(requests[0].filter(({ role }) => role === 'assistant'))).toContain(
      'I counted to two.',
    );
    const threads = await p.lazy('threads', task);
    expect(threads.map(({ messages: [{ state, turn }] }) => `${state} ${turn}`)).toEqual([
      ...['delivered 4', 'answered 2', 'delivered 4', 'answered 3'],
    ]);
  });
});

describeIf('engine', 'an ask in a container', () => {
  test('reads the worktree, and can neither write to it from a shell nor commit', async () => {
    const p = project({
      runner: 'docker',
      agent: `if [ "$LAZY_TURN_KIND" = work ]; then echo "turn $turn" >> c; commit Add; exit; fi
        cat c
        (echo changed > c) 2>&1 || true
        touch new 2>&1 || true
        rm c 2>&1 || true
        commit Sneak 2> /dev/null || echo "No commit."`,
    });
    const { worktree, head } = await p.work(task);
    const answer = await p.text('ask', task, '-m', 'Could you fix it now?');

    expect(answer).toMatch(/^turn 1\n(.*Read-only file system\n){3}No commit\./);
    expect(readFileSync(join(worktree, 'c'), 'utf8')).toBe('turn 1\n');
    expect(existsSync(join(worktree, 'new'))).toBe(false);
    expect(await p.lazy('show', task)).toMatchObject({ head, status: 'blocked' });

    await p.lazy('unblock', task, '-m', 'Fix it.');
    expect((await p.settled(task)).commits).toHaveLength(2);
  });
});
