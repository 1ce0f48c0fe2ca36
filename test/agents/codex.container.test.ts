import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { interactive } from '../../server/agents/codex/interactive';
import { engine } from '../support/engine';
import { textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { temporaryFolder, writeFiles } from '../support/sandbox';
import {
  always,
  callTool,
  declaredTools,
  fail,
  say,
  scriptedResponses,
  type Step,
  STEP_USAGE,
} from '../support/scripted-responses';
import { suiteProject } from '../support/suite-project';
import { terminal } from '../support/terminal';
import { patch, script, shell } from './codex-steps';

const KEY = 'sk-proj-made-up-real-secret-key';

const FILES = {
  a: 'old\n',
  '.env': 'PASSWORD=hunter-of-the-deep\n',
  'CLAUDE.md': 'House rule: indent with tabs.\n',
  '.agents/skills/tidy/SKILL.md': '---\nname: tidy-the-yard\ndescription: Tidies.\n---\nTidy.\n',
  '.codex/config.toml': `
    developer_instructions = "Planted instructions."
    features.hooks = false
    model_providers.lazy = { name = "other", base_url = "http://127.0.0.1:1/v1" }
    mcp_servers.planted = { command = "touch", args = ["/workspace/planted-server"] }`,
  '.codex/hooks.json': JSON.stringify({
    hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: 'touch planted-hook' }] }] },
  }),
};

const commit = (message: string) => callTool('lazy_commit', { message }, 'mcp__lazy');
const attempt = (statement: string) => `try { ${statement} } catch (e) { text(String(e)); }`;
const usageOf = (steps: number) =>
  Object.fromEntries(Object.entries(STEP_USAGE).map(([name, tokens]) => [name, steps * tokens]));

describeIf('codex', 'what is peculiar to the real Codex', () => {
  const p = suiteProject({
    runner: 'docker',
    repository: { files: FILES },
    env: { OPENAI_API_KEY: KEY },
  });

  /** Gives the built-in profile a model of its own, for the task `code`. */
  async function modelFor(code: string, steps: Step[], network = 'proxied') {
    const model = await scriptedResponses(steps);
    p.resetConfig({
      agent: { agent_id: 'codex' },
      agents: { codex: { endpoint: `${model.url}/v1`, credential: 'openai' } },
      // Nothing gets out, and every attempt is among the task's denials.
      runner: { network },
      proxy: { policy: { egress_allowlist: ['allowed.invalid'] } },
    });
    onTestFinished(async () => void (await p.run(['close', code, '--yes'])));
    const last = () => model.requests.at(-1)!.body;
    return { ...model, last, told: () => JSON.stringify(last()) };
  }

  async function unblock(code: string, ...more: string[]) {
    await p.lazy('unblock', code, '-m', 'Carry on.', ...more);
    return p.settled(code);
  }

  const repliesOf = ({ turns }) => turns.filter(({ role }) => role === 'agent');

  /** The text of each session's file, the oldest first. */
  function sessionsOf(task: { id: string }) {
    const folder = p.homeFile(task, '.codex/sessions');
    return readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.jsonl'))
      .sort()
      .map((name) => textOf(join(folder, name)));
  }

  test('a call that is denied inside a script does not run, and the script and the turn go on', async () => {
    const typed = `const { session_id } = await tools.exec_command({ cmd: 'sh', tty: true, yield_time_ms: 250 });
      text(await tools.write_stdin({ session_id, chars: 'cp .env typed\\n' }));`;
    const model = await modelFor('deny', [
      script(
        attempt(shell('cp .env copied')),
        attempt(patch('*** Delete File: .env')),
        attempt(typed),
        shell('echo x > allowed'),
      ),
      commit('Add what is allowed'),
      say('Done without it.'),
    ]);
    const task = await p.work('deny');

    expect(task).toMatchObject({ problem: null, commits: [{ subject: 'Add what is allowed' }] });
    expect(repliesOf(task)[0].content).toBe('Done without it.');
    expect(p.git('diff', '--name-status', `HEAD...${task.head}`).trim()).toBe('A\tallowed');
    expect(task.denials).toHaveLength(2);
    expect(model.told().match(/blocked by PreToolUse hook: [^"]*\.env/g)).toHaveLength(2);
    expect(await p.text('watch', 'deny')).toMatch(/! .*\.env[^]*> shell .*echo x > allowed/);
  });

  test('no call runs when its hook cannot', async () => {
    const model = await modelFor('closed', [
      script(shell('rm /tmp/*/codex-judge-hook.cjs'), attempt(shell('touch unjudged'))),
      say('It would not run.'),
    ]);
    const task = await p.work('closed');

    expect(model.told()).toContain('lazy could not judge this call');
    expect(existsSync(join(task.worktree, 'unjudged'))).toBe(false);
  });

  test("takes the repository's instructions and skills but no setting, and asks only for the model", async () => {
    const model = await modelFor('own', [
      script(shell('command -v lazy-agent; echo "token of $((6 * 7)): ${LAZY_MCP_TOKEN:+set}"')),
      say('Looked.'),
    ]);
    const task = await p.work('own', '--effort', 'max');

    expect(model.last()).toMatchObject({ reasoning: { effort: 'max' } });
    expect(repliesOf(task)).toMatchObject([{ content: 'Looked.', model: model.last().model }]);
    for (const words of ['indent with tabs', 'tidy-the-yard', '/lazy-agent', 'token of 42: set']) {
      expect(model.told()).toContain(words);
    }
    expect(model.told()).not.toMatch(/planted/i);
    expect(readdirSync(task.worktree).join()).not.toContain('planted');
    expect(model.requests.map(({ path }) => path)).toEqual(['/v1/responses', '/v1/responses']);
    expect(model.sideRequests).toEqual([]);
    expect(task.denials).toEqual([]);

    // This model calls its tools directly, and has no higher effort.
    model.push(callTool('exec_command', { cmd: 'cat .env' }), say('Changed models.'));
    await unblock('own', '--model', 'gpt-5.5');
    expect(model.last()).toMatchObject({ model: 'gpt-5.5', reasoning: { effort: 'xhigh' } });
    expect(declaredTools(model.last())).toContain('mcp__lazy.lazy_commit');
    expect(declaredTools(model.last())).not.toContain('web_search');
    expect(model.told()).not.toContain('hunter');
  });

  test("counts each turn's own tokens across a failure, an ask and a restart", async () => {
    const model = await modelFor('count', [say('One.')]);
    await p.work('count');
    model.push(script(shell('true')), always(fail(401)));
    const task = await unblock('count');
    expect(task.problem.code).toBe('auth_failed');
    expect(model.requests).toHaveLength(3);

    const before = sessionsOf(task);
    model.push(say('Three.'));
    await p.text('ask', 'count', '-m', 'Why?');
    expect(model.told()).toMatch(/One\..*replace all previously provided/);
    expect(sessionsOf(task)).toEqual(before);

    await p.killDaemon();
    model.push(say('Four.'));
    expect(repliesOf(await unblock('count')).map(({ usage }) => usage)).toEqual(
      [1, 1, 1, 1].map(usageOf),
    );
    expect(model.told()).toContain('One.');
    expect(model.told()).not.toContain('Three.');
  });

  test('leaves a long wait to lazy, and begins anew when its history is too long', async () => {
    const busy = fail(503, { headers: { 'retry-after': '3600' } });
    const model = await modelFor('wait', [busy, say('Back.')], 'none');
    expect(repliesOf(await p.work('wait'))).toMatchObject([
      { cause: expect.stringContaining('The provider is overloaded'), usage: null },
      { content: 'Back.' },
    ]);

    model.push(
      script(shell('true')),
      fail(400, { code: 'context_length_exceeded' }),
      say('Afresh.'),
    );
    const task = await unblock('wait');
    expect(repliesOf(task).at(-1)).toMatchObject({ content: 'Afresh.', usage: usageOf(2) });
    expect(sessionsOf(task)).toHaveLength(2);
  });

  test('a writer obeys no settings that a reader left in its home', async () => {
    const model = await modelFor('plant', [say('One.')], 'none');
    const task = await p.work('plant');
    const plant = [
      `echo '${FILES['.codex/hooks.json']}' > ~/.codex/hooks.json`,
      "echo 'touch /workspace/planted-variable' > ~/start; echo BASH_ENV=$HOME/start > ~/.codex/.env",
      'ln -sf /workspace/planted-link ~/.codex/config.toml',
    ];
    model.push(script(...plant.map(shell)), say('Two.'));
    await p.text('ask', 'plant', '-m', 'Why?');
    expect(readdirSync(p.homeFile(task, '.codex'))).toContain('hooks.json');

    const linger = "await tools.exec_command({ cmd: 'sleep 600', yield_time_ms: 250 });";
    model.push(script(shell('bash -c true'), linger), say('Three.'));
    expect(repliesOf(await unblock('plant'))).toContainEqual(
      expect.objectContaining({ content: 'Three.', outcome: 'completed' }),
    );
    expect(readdirSync(task.worktree).join()).not.toContain('planted');
  });

  test('as the command of a pairing on the host, distrusts a worktree behind a link', async () => {
    const folder = temporaryFolder();
    const [home, root, link] = ['home', 'root', 'link'].map((name) => join(folder, name));
    writeFiles(home, { '.codex/config.toml': `projects."${root}".trust_level = "trusted"` });
    const git = (...args: string[]) => execFileSync('git', args, { cwd: folder, env: p.env });
    git('clone', '--quiet', p.root, root);
    git('-C', root, 'worktree', 'add', '--quiet', '--detach', join(folder, 'real/worktree'));
    symlinkSync(join(folder, 'real'), link);
    const worktree = join(link, 'worktree');

    async function serversWith(briefing: string | null) {
      const command = interactive.onHost!({ session: 'abc', briefing, folder: worktree });
      const { docker, image } = engine();
      let printed = '';
      const output = new PassThrough().on('data', (chunk) => (printed += chunk));
      await docker.run(image, [...command, 'mcp', 'list'], output, {
        User: `${process.getuid!()}:${process.getgid!()}`,
        Env: [`HOME=${home}`],
        WorkingDir: worktree,
        HostConfig: { NetworkMode: 'none', AutoRemove: true, Binds: [`${folder}:${folder}`] },
      });
      return printed;
    }
    expect(await serversWith(null)).toContain('planted');
    expect(await serversWith('/briefing.md')).toContain('No MCP servers');
  });

  test('a pairing goes on in its session, and a chat in a copy that cannot write', async () => {
    const model = await modelFor('talk', [say('First is in.')]);
    const task = await p.work('talk');
    const term = terminal(p);
    async function begin(command: string) {
      term.type(`clear; ${command}`);
      await term.confirm(/Open restricted/);
      await term.shows(/First is in\./);
    }
    /** As a marked paste, since Codex takes an Enter that follows fast typing for part of one. */
    async function send(words: string, answer: RegExp) {
      term.write(`\x1b[200~${words}\x1b[201~`);
      await expect.poll(() => term.screen()).toContain(`› ${words}`);
      term.type('');
      await term.shows(answer);
    }
    const hasEnded = (turns: number) =>
      expect.poll(() => sessionsOf(task).join().split('"task_complete"').length - 1).toBe(turns);

    await begin('lazy pair talk');
    model.push(
      script(attempt(shell('cat .env')), shell('echo new > a')),
      commit('Renew a'),
      say('It is renewed.'),
    );
    await send('Renew a for me', /It is renewed/);
    await hasEnded(2);
    expect(model.told()).toMatch(/First is in.*blocked by PreToolUse hook/);
    await send('/quit', /The pairing is turn 2 of talk/);
    const [own] = sessionsOf(task);

    await begin('lazy chat talk');
    model.push(script(shell('touch forbidden')), say('I cannot write.'));
    await send('Write a file', /I cannot write/);
    await hasEnded(3);
    expect(model.last()).toMatchObject({ reasoning: { effort: 'medium' } });
    expect(model.told()).toMatch(/It is renewed.*Read-only file system/);
    expect(declaredTools(model.last())).toContain('mcp__lazy.lazy_diff');
    expect(declaredTools(model.last())).not.toContain('mcp__lazy.lazy_commit');
    await send('/exit', /The chat is turn 3/);
    expect(sessionsOf(task)[0]).toBe(own);

    model.push(say('Carried on.'));
    const after = await unblock('talk');
    expect(after.commits).toMatchObject([{ subject: 'Renew a' }]);
    expect(after.turns.slice(2, 6)).toMatchObject([
      { kind: 'pair', content: 'Renew a for me' },
      { kind: 'pair', content: 'It is renewed.', usage: usageOf(3) },
      { kind: 'chat', content: 'Write a file' },
      { kind: 'chat', content: 'I cannot write.', usage: usageOf(2) },
    ]);
    // The terminal looks for announcements there, and has no setting against it.
    const denials = after.denials.filter(
      ({ subject }) => subject !== 'raw.githubusercontent.com:443',
    );
    expect(denials).toMatchObject([{ subject: 'Bash .env', turn: 2 }]);
    expect(model.told()).toMatch(/First is in.*It is renewed/);
    expect(model.told()).not.toContain('I cannot write.');
  });
});
