import { expect, test } from 'vitest';
import { HARNESSES } from '../../server/agents/registry';
import { Masker } from '../../shared/masker';
import { runEnd, turnLaunch } from './turn-launch';

const VALUE = 'hunter2-'.repeat(10);
const LONG = `${'.'.repeat(970)} ${VALUE}`;

test.each([
  ['claude-code', { type: 'result', is_error: true, result: LONG }],
  ['codex', { id: 'thread', error: { message: LONG } }],
  ['cursor', { type: 'result', is_error: true, result: LONG }],
  ['acp', { jsonrpc: '2.0', id: 1, error: { message: LONG } }],
  [
    'pi',
    {
      type: 'message_end',
      message: { role: 'assistant', content: '', stopReason: 'error', errorMessage: LONG },
    },
  ],
] as const)("a variable's value is masked where %s's error is cut short", async (name, line) => {
  const masker = new Masker([['PASSWORD', VALUE]]);
  const profile = { command: ['agent'], env: {}, mcpServers: [] };
  const run = await HARNESSES[name].prepare(
    turnLaunch({ profile, mask: (text) => masker.text(text) }),
  );
  run.read(`${JSON.stringify(line)}\n`);
  expect(run.finish(runEnd(0)).failure?.detail.slice(970)).toBe(' [masked:PASSWORD]');
});
