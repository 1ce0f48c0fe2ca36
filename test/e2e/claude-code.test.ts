import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { engine } from '../support/engine';
import { project, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import {
  always,
  callTool,
  fail,
  hang,
  say,
  scriptedModel,
  STEP_USAGE,
} from '../support/scripted-model';

const API_KEY = 'sk-ant-api03-made-up-real-secret-key';
const OAUTH_TOKEN = 'sk-ant-oat01-made-up-real-secret-token';

const bash = (command: string) => callTool('Bash', { command });
const lazyTool = (name: string, input: object) => callTool(`mcp__lazy__lazy_${name}`, input);

/** Spelled so that the command itself does not hold what it looks for. */
const SEARCH_FOR_SECRETS = bash(
  `env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline | tr '\\0' '\\n' | sort -u
   grep -rIsl 'real-secre[t]' /workspace /home /tmp /lazy /etc /run /var; echo "search $((1 + 1)) done"`,
);

async function claudeProject(env: Record<string, string> = { ANTHROPIC_API_KEY: API_KEY }) {
  const model = await scriptedModel();
  const p = project({
    runner: 'docker',
    repository: { files: { a: 'old\n', 'CLAUDE.md': 'House rule: indent with tabs.\n' } },
    config: {
      agent: { agent_id: 'claude-code' },
      agents: { 'claude-code': { endpoint: model.url } },
      runner: { network: 'none' },
    },
    env,
  });
  return { p, model };
}

describeIf('claude', 'the real Claude Code in a container with no network', () => {
  test('edits, commits, takes feedback in the same session, and lands, never holding a credential', async () => {
    const { p, model } = await claudeProject();
    model.push(
      lazyTool('update_progress', { message: 'Editing a' }),
      callTool('Read', { file_path: '/workspace/a' }),
      callTool('Edit', { file_path: '/workspace/a', old_string: 'old', new_string: 'new' }),
      lazyTool('commit', { message: 'Renew a' }),
      SEARCH_FOR_SECRETS,
      say('The first reply.'),
    );
    const first = await p.work('renew', '--prompt', 'Make a new.');
    const withKey = [...model.requests];

    expect(first).toMatchObject({
      status: 'blocked',
      problem: null,
      commits: [{ subject: 'Renew a' }],
    });
    expect(first.turns[1]).toMatchObject({
      content: 'The first reply.',
      usage: { inputTokens: 6 * STEP_USAGE.inputTokens, outputTokens: 6 * STEP_USAGE.outputTokens },
    });
    expect(withKey[0].body.tools!.map(({ name }) => name)).toEqual(
      expect.arrayContaining(
        ['commit', 'final', 'status', 'update_progress'].map((name) => `mcp__lazy__lazy_${name}`),
      ),
    );
    expect(JSON.stringify(withKey[0].body)).toContain('House rule: indent with tabs.');

    await p.run(['auth', 'set', 'anthropic'], { input: OAUTH_TOKEN });
    model.push(
      callTool('Write', { file_path: '/workspace/notes', content: 'Why a is new.\n' }),
      lazyTool('commit', { message: 'Explain' }),
      SEARCH_FOR_SECRETS,
      lazyTool('final', { note: 'Renews a, and says why.' }),
      say('The second reply.'),
    );
    await p.lazy('unblock', 'renew', '-m', 'Explain it too.');
    const second = await p.settled('renew');
    const withToken = model.requests.slice(withKey.length);

    // Only a resumed session has the earlier tool call as a message of the model's own.
    const conversation = withToken[0].body.messages;
    expect(JSON.stringify(conversation.filter(({ role }) => role === 'assistant'))).toContain(
      'Renew a',
    );
    expect(JSON.stringify(conversation.findLast(({ role }) => role === 'user'))).toMatch(
      /Goal: Do renew.*Explain it too\./,
    );
    expect(second.turns[3].usage.inputTokens).toBe(5 * STEP_USAGE.inputTokens);

    expect(new Set(withKey.map(({ headers }) => headers['x-api-key']))).toEqual(new Set([API_KEY]));
    expect(new Set(withToken.map(({ headers }) => headers.authorization))).toEqual(
      new Set([`Bearer ${OAUTH_TOKEN}`]),
    );

    const [id] = await p.containers();
    const container = await engine().docker.getContainer(id).inspect();
    expect(container.HostConfig.NetworkMode).toBe('none');
    const agentSaw = JSON.stringify(model.requests.map(({ body }) => body));
    expect(JSON.stringify(withToken.at(-1)!.body).match(/search 2 done/g)).toHaveLength(2);
    expect(agentSaw).toContain('ANTHROPIC_BASE_URL=');
    const everything = [
      agentSaw,
      JSON.stringify(container),
      JSON.stringify(second),
      await p.text('watch', 'renew'),
    ];
    expect(everything.join()).not.toContain('real-secret');
    const holders = execFileSync('grep', ['-rl', 'real-secret', p.env.LAZY_HOME, p.root], {
      encoding: 'utf8',
    });
    expect(holders.trim()).toBe(join(p.env.LAZY_HOME, 'credentials.json'));

    await p.lazy('accept', 'renew');
    expect(p.git('log', '--format=%s')).toBe('Do renew\nFirst commit');
    expect(p.git('show', '--format=%b', '--name-only')).toMatch(
      /^Renews a, and says why\.[^]*\na\nnotes$/,
    );
    expect(textOf(join(p.root, 'a'))).toBe('new\n');
    expect(await p.containers()).toEqual([]);
  });

  test('is gone after a kill -9 of the daemon, and then resumes its session', async () => {
    const { p, model } = await claudeProject();
    model.push(bash('echo half > draft'), hang());
    await p.start('t', '--prompt', 'Write the draft.');
    await expect.poll(() => model.requests).toHaveLength(2);
    const [id] = await p.containers();

    await p.killDaemon();
    const isRunning = () =>
      engine()
        .docker.getContainer(id)
        .inspect()
        .then(
          ({ State }) => State.Running,
          () => false,
        );
    await expect.poll(isRunning).toBe(false);

    model.push(lazyTool('commit', { message: 'Add the draft' }), say('Finished.'));
    const task = await p.settled('t');
    expect(task.turns.map(({ outcome }) => outcome)).toEqual([
      'interrupted',
      'interrupted',
      'completed',
      'completed',
    ]);
    expect(JSON.stringify(model.requests[2].body.messages)).toMatch(
      /echo half > draft.*The daemon stopped/,
    );
    expect(await p.text('diff', 't', '--name-only')).toBe('draft\n');
    expect(await p.containers()).not.toContain(id);
  });

  test('waits out a usage limit, and stops for a refused credential', async () => {
    const { p, model } = await claudeProject();
    const reset = String(Math.ceil(Date.now() / 1000) + 3600);
    model.push(
      always(
        fail(429, {
          headers: { 'retry-after': '3600', 'anthropic-ratelimit-unified-reset': reset },
        }),
      ),
    );
    await p.start('t');
    await expect
      .poll(() => p.lazy('show', 't'), { interval: 400 })
      .toMatchObject({ status: 'working', waiting: { reason: 'usage_limit' } });

    model.push(always(fail(401)));
    await p.lazy('resume', 't');
    expect(await p.settled('t')).toMatchObject({
      status: 'blocked',
      problem: { code: 'auth_failed' },
    });
  });

  test('does the work of the live playground', async () => {
    const { p, model } = await claudeProject();
    // Three agents share the model, so each step follows from the conversation that asks for it.
    const step = (response, request) => {
      const last = JSON.stringify(request.body.messages.findLast(({ role }) => role === 'user'));
      const work = bash(
        `echo x >> "$LAZY_TASK.txt"; lazy-agent call lazy_commit '{"message": "Work"}'`,
      );
      (last.includes('tool_result') ? say('Done.') : work)(response, request);
    };
    model.push(always(step));
    writeFiles(p.box.folder, { 'live.toml': textOf(join(p.root, 'lazy.toml')) });

    const result = await p.lazy(
      'playground',
      '--live',
      '--config',
      join(p.box.folder, 'live.toml'),
    );
    expect(result.agent).toBe('live');
    expect(result.tasks.map(({ status, agent }) => `${status} ${agent}`)).toEqual(
      Array(3).fill('complete claude-code'),
    );
    expect(result.log).toHaveLength(4);
  });
});
