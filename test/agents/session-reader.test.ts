import { expect, test } from 'vitest';
import { SessionReader } from '../../server/agents/claude-code/session-reader';
import { LIMITS } from '../../shared/limits';

let lastRow = 0;
const at = (second: number) => ({
  uuid: `row-${++lastRow}`,
  timestamp: new Date(second * 1000).toISOString(),
});
const user = (second: number, content: unknown, more = {}) => ({
  type: 'user',
  ...at(second),
  message: { content },
  ...more,
});
const agent = (second: number, text: string, message = {}) => ({
  type: 'assistant',
  ...at(second),
  message: {
    id: `m${second}`,
    model: 'm',
    content: [{ type: 'text', text }],
    usage: { output_tokens: 5 },
    ...message,
  },
});
const session = (id: string) => ({ type: 'lazy-session', session: id });

function heard(...rows: (object | string)[]) {
  const reader = new SessionReader(10_000);
  reader.read(rows.map((row) => (typeof row === 'string' ? row : JSON.stringify(row))).join('\n'));
  return reader.end();
}

test('keeps what the person typed and the agent said since the start, once each', () => {
  const repeated = user(11, 'Hello \x1b[2Jthere');
  const found = heard(
    session('one'),
    ...[user(9, 'Earlier'), agent(9, 'Earlier too'), repeated],
    ...[
      agent(12, 'Hi'),
      agent(12, 'A second block'),
      agent(13, 'Filler', { model: '<synthetic>' }),
    ],
    user(14, [{ type: 'tool_result', content: 'output' }]),
    { type: 'attachment', ...at(15), attachment: { type: 'queued_command', prompt: 'Meanwhile' } },
    user(16, 'A summary', { isCompactSummary: true }),
    user(16, 'A skill', { isMeta: true }),
    user(16, 'A helper', { isSidechain: true }),
    user(16, 'A job ended', { origin: { kind: 'task-notification' } }),
    user(17, '<bash-input>ls</bash-input>'),
    user(17, '<bash-stdout>a</bash-stdout>'),
    '{"type":"user","message":{"content":"Half a li',
    ...[session('two'), repeated, user(18, '<command-name>/clear</command-name>')],
    user(19, '<command-name>/review</command-name><command-args>a.ts</command-args>'),
  );
  expect(found.messages.map(({ role, text }) => `${role}: ${text}`)).toEqual([
    ...['human: Hello there', 'agent: Hi', 'agent: A second block'],
    ...['human: Meanwhile', 'human: ! ls', 'human: /review a.ts'],
  ]);
  expect(found).toMatchObject({ session: 'two', usage: { outputTokens: 5, inputTokens: null } });
});

test('names no session that could pass for a flag, and no usage when there was none', () => {
  expect(heard(session('--settings=x'), user(11, 'Hello'))).toMatchObject({
    session: null,
    usage: null,
  });
});

test('keeps the end of a conversation that is over the limit', () => {
  const half = 'x'.repeat(LIMITS.text / 2);
  const { messages, isCut } = heard(user(11, half), agent(12, half), user(13, 'Last'));
  expect({ isCut, roles: messages.map(({ role }) => role) }).toEqual({
    isCut: true,
    roles: ['agent', 'human'],
  });
});
