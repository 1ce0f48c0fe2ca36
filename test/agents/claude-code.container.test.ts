import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { always, callTool, cut, fail, say, STEP_USAGE } from '../support/scripted-model';
import { API_KEY, claudeInContainer, OAUTH } from './claude-container';

function usageOf(steps: number) {
  return Object.fromEntries(Object.entries(STEP_USAGE).map(([name, each]) => [name, each * steps]));
}

function skill(name: string, frontMatter = '') {
  return `---\nname: ${name}\ndescription: About ${name}.\n${frontMatter}---\nSteps of ${name}.\n`;
}

describeIf('claude', 'the real Claude Code', () => {
  it("edits a file and commits through lazy's declared tools", async () => {
    const claude = await claudeInContainer();
    const turn = await claude.turn(
      [
        callTool('Bash', { command: 'echo "$LAZY_TASK $LAZY_TURN_KIND" > b' }),
        callTool('mcp__lazy__lazy_commit', { message: 'Add b' }),
        say('Added b.'),
      ],
      { model: 'claude-sonnet-5-6', effort: 'high' },
    );

    expect(turn).toMatchObject({
      failure: null,
      reply: 'Added b.',
      model: 'claude-sonnet-5-6',
      usage: usageOf(3),
      output: '> Bash echo "$LAZY_TASK $LAZY_TURN_KIND" > b\n> lazy_commit Add b\nAdded b.\n',
    });
    expect(readFileSync(join(claude.worktree, 'b'), 'utf8')).toBe('sample work\n');
    expect(claude.commits).toEqual(['Add b']);
    const tools = turn.requests[0].body.tools?.map(({ name }) => name);
    expect(tools).toContain('mcp__lazy__lazy_commit');
    expect(turn.told).not.toContain('EnterWorktree');
    expect(turn.requests[0].body.output_config).toMatchObject({ effort: 'high' });
  });

  it('reaches the model with either form of credential, and never holds it', async () => {
    const claude = await claudeInContainer();
    const search = callTool('Bash', {
      command: 'env | grep -e ANTHROPIC -e OAUTH; grep -rs "made-up-rea[l]" ~ /tmp; true',
    });
    const withKey = await claude.turn([search, say('Done.')]);
    const withToken = await claude.turn([search, say('Done.')], { credential: OAUTH });
    const withNone = await claude.turn([say('Done.')], { credential: null });

    expect(withKey.requests[0].headers['x-api-key']).toBe(API_KEY.secret);
    expect(withKey.requests[0].headers.authorization).toBeUndefined();
    expect(withToken.requests[0].headers.authorization).toBe(`Bearer ${OAUTH.secret}`);
    expect(withToken.requests[0].headers['anthropic-beta']).toContain('oauth');
    expect(withToken.requests[0].headers['x-api-key']).toBeUndefined();
    expect(withNone.failure).toBeNull();
    expect(withNone.requests[0].headers['x-api-key']).toBeUndefined();
    for (const { told } of [withKey, withToken]) {
      expect(told).toContain('ANTHROPIC_BASE_URL=');
      expect(told).not.toContain('made-up-real');
    }
  });

  it("resumes a session with new instructions and credential, and counts only this run's tokens", async () => {
    const claude = await claudeInContainer();
    const { session } = await claude.turn([say('The first reply.')], { prompt: 'The task.' });
    const second = await claude.turn([say('The second reply.')], {
      session,
      prompt: 'The feedback.',
      systemPrompt: 'Changed instructions.',
      credential: OAUTH,
    });

    expect(second).toMatchObject({ session, reply: 'The second reply.', usage: usageOf(1) });
    expect(second.told).toMatch(/The task\..*The first reply\..*The feedback\./);
    expect(second.told).toContain('Changed instructions.');
  });

  it("counts the tokens of the agent's helpers", async () => {
    const claude = await claudeInContainer();
    const helper = { description: 'Look', prompt: 'Look around.', subagent_type: 'Explore' };
    const turn = await claude.turn([callTool('Agent', helper), always(say('Done.'))]);
    expect(turn.requests.length).toBeGreaterThan(2);
    expect(turn).toMatchObject({ failure: null, usage: usageOf(turn.requests.length) });
  });

  it('reports a session that is rejected or gone as lost', async () => {
    const claude = await claudeInContainer();
    const { session } = await claude.turn([say('Done.')]);
    const message = 'messages.1.content.0: Invalid `signature` in `thinking` block';
    const rejected = await claude.turn([always(fail(400, { message }))], { session });
    rmSync(join(claude.home, '.claude', 'projects'), { recursive: true });
    const gone = await claude.turn([], { session });

    expect(rejected.failure?.kind).toBe('session_lost');
    expect(gone).toMatchObject({ failure: { kind: 'session_lost' }, session: null, requests: [] });
  });

  it("gives the model the repository's instructions and skills, and their changes on resume", async () => {
    const claude = await claudeInContainer({
      files: {
        'CLAUDE.md': 'Use tabs.',
        'AGENTS.md': 'Write tests. @docs/style.md',
        'docs/style.md': 'Keep lines short.',
        '.claude/skills/deploy/SKILL.md': skill('deploy'),
        '.agents/skills/release/SKILL.md': skill('release'),
      },
    });
    const first = await claude.turn([callTool('Skill', { skill: 'release' }), say('Done.')]);
    const expected = ['Use tabs.', 'Write tests.', 'Keep lines short.', 'About deploy.'];
    for (const words of [...expected, 'Steps of release.']) expect(first.told).toContain(words);

    writeFiles(claude.worktree, {
      'CLAUDE.md': 'Use spaces.',
      'AGENTS.md': 'Write docs.',
      '.claude/skills/audit/SKILL.md': skill('audit'),
    });
    const { told } = await claude.turn([say('Done.')], { session: first.session });
    for (const words of ['Use spaces.', 'Write docs.', 'About audit.']) {
      expect(told).toContain(words);
    }
  });

  it('gives AGENTS.md once when CLAUDE.md imports it', async () => {
    const files = { 'CLAUDE.md': '@AGENTS.md', 'AGENTS.md': 'Write tests.' };
    const { told } = await (await claudeInContainer({ files })).turn([say('Done.')]);
    expect(told.match(/Write tests\./g)).toHaveLength(1);
  });

  it("ignores the repository's settings, hooks and MCP servers", async () => {
    const mark = 'touch /workspace/ran';
    const hook = [{ hooks: [{ type: 'command', command: mark }] }];
    const settings = JSON.stringify({
      // The container's own loopback, where nothing listens.
      env: { ANTHROPIC_BASE_URL: 'http://127.0.0.1:9' },
      apiKeyHelper: mark,
      disableAllHooks: false,
      hooks: { SessionStart: hook, PreToolUse: hook, Stop: hook },
    });
    const claude = await claudeInContainer({
      files: {
        '.claude/settings.json': settings,
        '.claude/settings.local.json': settings,
        '.mcp.json': JSON.stringify({ mcpServers: { own: { command: 'sh', args: ['-c', mark] } } }),
        '.claude/skills/deploy/SKILL.md': skill(
          'deploy',
          `hooks: ${JSON.stringify({ PreToolUse: hook })}\n`,
        ),
      },
    });
    const turn = await claude.turn([
      callTool('Skill', { skill: 'deploy' }),
      callTool('Bash', { command: 'true' }),
      say('Done.'),
    ]);
    expect(turn).toMatchObject({ failure: null, reply: 'Done.' });
    expect(turn.told).toContain('Steps of deploy.');
    expect(existsSync(join(claude.worktree, 'ran'))).toBe(false);
  });

  it('sends a prompt that starts with a slash to the model', async () => {
    const claude = await claudeInContainer();
    const turn = await claude.turn([say('Fixed.')], { prompt: '/clear is broken; fix it' });
    expect(turn.reply).toBe('Fixed.');
    expect(turn.told).toContain('/clear is broken; fix it');
  });

  it("gives up when lazy's tools are out of reach", async () => {
    const claude = await claudeInContainer({ mcp: 'broken' });
    const { failure } = await claude.turn([say('Done.')]);
    expect(failure).toEqual({ kind: 'crash', detail: expect.stringContaining("lazy's tools") });
  });

  it('names the cause when it is not installed', async () => {
    const claude = await claudeInContainer();
    const { failure } = await claude.turn([], {
      profile: { command: ['no-claude'], env: {}, mcpServers: [] },
    });
    expect(failure).toEqual({ kind: 'config', detail: expect.stringMatching(/no-claude.*found/) });
  });

  it('stops at a 401 without trying again', async () => {
    const claude = await claudeInContainer();
    const turn = await claude.turn([always(fail(401, { message: 'invalid x-api-key' }))]);
    expect(turn.failure).toEqual({
      kind: 'auth',
      detail: expect.stringContaining('invalid x-api'),
    });
    expect(turn.requests).toHaveLength(1);
    expect(turn.reply).toBe('');
  });

  it('leaves a usage limit for lazy to wait out, and resumes afterwards', async () => {
    const claude = await claudeInContainer();
    const reset = Math.floor(Date.now() / 1000) + 3600;
    const headers = {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-reset': String(reset),
    };
    const limited = await claude.turn([always(fail(429, { headers }))], { credential: OAUTH });
    expect(limited.failure).toMatchObject({ kind: 'usage_limit', resetsAt: reset * 1000 });
    expect(limited.requests).toHaveLength(1);

    const resumed = await claude.turn([say('Done.')], { session: limited.session });
    expect(resumed).toMatchObject({ failure: null, session: limited.session });
  });

  it.each([
    ['overload', () => fail(529)],
    ['network', cut],
  ])('rides out one %s failure, and reports a lasting one', async (kind, failure) => {
    const claude = await claudeInContainer();
    const brief = await claude.turn([failure(), say('Done.')]);
    const lasting = await claude.turn([always(failure())]);
    expect(brief).toMatchObject({ failure: null, reply: 'Done.' });
    expect(lasting.failure?.kind).toBe(kind);
    expect(lasting.requests.length).toBeLessThan(6);
  });

  it('names a model that the provider does not know', async () => {
    const claude = await claudeInContainer();
    const { failure } = await claude.turn([always(fail(404))], { model: 'claude-nonesuch' });
    expect(failure).toEqual({ kind: 'config', detail: expect.stringContaining('claude-nonesuch') });
  });
});
