import { expect, test } from 'vitest';
import { project } from '../support/project';
import { describeIf } from '../support/requirements';
import { callTool, say, scriptedModel } from '../support/scripted-model';

describeIf('claude', 'the real Claude Code', () => {
  test('has its tools recorded as its requests pass the proxy', async () => {
    const model = await scriptedModel();
    const p = project({
      runner: 'docker',
      config: {
        agent: { agent_id: 'claude-code' },
        agents: { 'claude-code': { endpoint: model.url } },
        runner: { network: 'none' },
      },
      env: { ANTHROPIC_API_KEY: 'sk-ant-api03-made-up' },
    });
    const bash = (command: string) => callTool('Bash', { command });
    model.push(
      bash('seq 500'),
      bash('echo hi'),
      callTool('mcp__lazy__lazy_status', {}),
      say('Done.'),
    );
    await p.work('t');

    expect(await p.text('watch', 't')).toMatch(/^\[proxy\] 127\.0\.0\.1:\d+: 200, .* m?s, .*\d/m);

    const { record } = await p.lazy('stats', 'tools', 't');
    expect(record).toMatchObject({
      tools: [
        { name: 'Bash', calls: 2 },
        { name: 'mcp__lazy__lazy_status', calls: 1 },
      ],
      ...{ unmeasuredResults: 0, unseenCalls: { results: 0 }, unrecordedTurns: 0 },
    });
    // Each number and each line break is a token.
    expect(record.tools[0].tokens.tokens).toBeGreaterThanOrEqual(999);
    expect(record.observedTokens).toEqual((await p.lazy('stats', 'tokens')).tokens.total);
    const text = await p.text('stats', 'tools', 't', '--since', '1h');
    expect(text).toMatch(/recent window[^]*^Bash +2 +[\d,]+ [^]*provider's own count differs/m);
  });
});
