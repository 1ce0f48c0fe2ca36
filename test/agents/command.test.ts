import { expect, it } from 'vitest';
import { command } from '../../server/agents/command';
import type { TurnLaunch } from '../../server/agents/harness';
import { LIMITS } from '../../shared/limits';
import { runEnd, turnLaunch } from './turn-launch';

const profile = { command: ['sh', 'agent.sh'], env: { COLOUR: 'red' } };
const prepare = (changes: Partial<TurnLaunch> = {}) =>
  command.prepare(turnLaunch({ profile, modelAccess: null, ...changes }));

it('runs the command with the prompt on stdin and the system prompt in a file', async () => {
  expect((await prepare()).request).toEqual({
    command: ['sh', 'agent.sh'],
    stdin: 'Do the task.',
    files: { '/scratch/system-prompt.md': 'Standing instructions.' },
    env: {
      COLOUR: 'red',
      LAZY_TASK: 'sample',
      LAZY_TURN_KIND: 'work',
      LAZY_MCP_URL: 'http://127.0.0.1:1/mcp',
      LAZY_MCP_TOKEN: 'placeholder',
      LAZY_SYSTEM_PROMPT_FILE: '/scratch/system-prompt.md',
    },
  });
});

it('gives the proxy and the placeholder to a profile with an endpoint', async () => {
  const { request } = await prepare({ modelAccess: 'api_key', model: 'small', effort: 'low' });
  expect(request.env).toMatchObject({
    LAZY_MODEL_URL: 'http://127.0.0.1:1/model',
    LAZY_MODEL_KEY: 'placeholder',
    LAZY_MODEL: 'small',
    LAZY_EFFORT: 'low',
  });
});

it('takes stdout as the reply, and records no usage', async () => {
  const run = await prepare();
  expect(run.read('Do')).toEqual([{ kind: 'output', text: 'Do' }]);
  run.read('ne.\n');
  expect(run.finish(runEnd(0))).toEqual({
    reply: 'Done.',
    usage: null,
    model: null,
    failure: null,
  });
});

it.each(['x', '語'])(
  'keeps the end of a reply of %s that is too long, and says so',
  async (filler) => {
    const run = await prepare();
    for (let piece = 0; piece < 41; piece++) run.read(filler.repeat(100 * 1024));
    run.read('The end');
    const { reply } = run.finish(runEnd(0));
    expect(Buffer.byteLength(reply)).toBeLessThanOrEqual(LIMITS.text);
    expect(reply.slice(0, 60)).toContain(`over 2 MiB. This is its end.]\n${filler}`);
    expect(reply.endsWith('The end')).toBe(true);
  },
);

it.each([
  [
    runEnd(3, { stderrTail: '\x1b[31mNo such test\n' }),
    { kind: 'failed', detail: 'Its program exited with code 3: No such test' },
  ],
  [runEnd('SIGSEGV'), { kind: 'crash', detail: 'Its program was ended by SIGSEGV.' }],
  [
    runEnd(1, { upstreamFailure: { kind: 'auth', detail: '401' } }),
    { kind: 'auth', detail: '401' },
  ],
  [runEnd(0, { upstreamFailure: { kind: 'auth', detail: '401' } }), null],
])('judges the end %j', async (end, failure) => {
  expect((await prepare()).finish(end).failure).toEqual(failure);
});
