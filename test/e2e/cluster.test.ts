import { expect, test } from 'vitest';
import { project } from '../support/project';
import { describeIf } from '../support/requirements';
import {
  always,
  callTool,
  type ModelRequest,
  say,
  scriptedModel,
  type Step,
} from '../support/scripted-model';

const PARTS = ['red', 'green', 'blue'];
const PATIENTLY = { timeout: 300_000 };

const lazyTool = (name: string, input: object = {}) => callTool(`mcp__lazy__lazy_${name}`, input);
const write = (file: string, text: string) =>
  callTool('Bash', { command: `echo ${text} > ${file}` });
const finish = () => [
  lazyTool('commit', { message: 'Paint' }),
  lazyTool('final', { note: 'Painted.' }),
  say('It is painted.'),
];

/** What `lazy_wait` has just answered, if that is what the request brings. */
function waitResult({ body }: ModelRequest) {
  const { content } = body.messages.findLast(({ role }) => role === 'user')!;
  const blocks = Array.isArray(content) ? content : [];
  const result = blocks.find(({ type }) => type === 'tool_result')?.content;
  const text = typeof result === 'string' ? result : (result?.[0]?.text ?? '');
  return text.startsWith('{"timed_out"') ? JSON.parse(text.split('\n')[0]) : null;
}

/** The cluster's model. It goes by what lazy tells it, so it can be cut off at any step. */
function lead(): Step {
  const plan = [
    ...PARTS.map((code) => lazyTool('create', { goal: `Paint ${code}`, code })),
    ...PARTS.map((code) => lazyTool('start', { task_id: code })),
  ];
  return (response, request) => {
    const { task, timed_out: timedOut } = waitResult(request) ?? {};
    if (task?.code === 'green' && task.fix_rounds === 0) {
      plan.push(lazyTool('unblock', { task_id: 'green', feedback: 'Give it a second coat.' }));
    } else if (task) {
      plan.push(lazyTool('accept', { task_id: task.code }));
    } else if (task === null && !timedOut) {
      plan.push(lazyTool('final', { note: 'All three are painted.' }), say('Finished.'));
    }
    (plan.shift() ?? lazyTool('wait'))(response, request);
  };
}

describeIf('claude', 'a cluster of the real Claude Code, in containers', () => {
  test.each([
    { ending: 'is accepted', isKilled: false },
    { ending: 'finishes after a kill -9 of the daemon', isKilled: true },
  ])(
    'runs three subtasks at once, sends one back, accepts all, and $ending',
    { timeout: 900_000 },
    async ({ isKilled }) => {
      const held: (() => void)[] = [];
      const hold =
        (step: Step): Step =>
        (...call) =>
          void held.push(() => step(...call));
      const cutOff = isKilled ? [hold(say('Nobody hears this.'))] : [];
      const scripts: Record<string, Step[]> = {
        red: [hold(write('red', 'one')), ...finish()],
        green: [
          hold(write('green', 'one')),
          ...finish(),
          write('green', 'two'),
          ...cutOff,
          ...finish(),
        ],
        blue: [hold(write('blue', 'one')), ...cutOff, ...finish()],
      };
      const leader = lead();
      const model = await scriptedModel([
        always((response, request) => {
          const first = JSON.stringify(request.body.messages[0]);
          const part = /Goal: Paint (\w+)/.exec(first)?.[1];
          (part === undefined ? leader : scripts[part].shift()!)(response, request);
        }),
      ]);
      const p = project({
        runner: 'docker',
        config: {
          agent: { agent_id: 'claude-code' },
          agents: { 'claude-code': { endpoint: model.url } },
          runner: { network: 'none' },
          limits: { max_concurrent_tasks: 3 },
        },
        env: { ANTHROPIC_API_KEY: 'sk-ant-api03-made-up-key' },
      });
      await p.start('house', '--type', 'cluster');
      const client = await p.connect();
      const house = () => client.call('lazy/tasks/get', { task: 'house' });

      // Each subtask's agent has a request open, and none has been answered.
      await expect.poll(() => held, PATIENTLY).toHaveLength(3);
      await expect.poll(house, PATIENTLY).toMatchObject({ waiting: { reason: 'task', on: PARTS } });
      expect(await p.containers()).toHaveLength(4);
      expect((await p.lazy('stats', 'limits')).slots).toMatchObject({ used: 3, running: PARTS });
      expect(JSON.stringify(model.requests[0].body.messages)).toContain('This task is a cluster');
      expect(model.requests[0].body.tools!.map(({ name }) => name)).toContain(
        'mcp__lazy__lazy_wait',
      );
      for (const answer of held.splice(0)) answer();

      if (isKilled) {
        await expect.poll(() => held, PATIENTLY).toHaveLength(2);
        await expect.poll(house, PATIENTLY).toMatchObject({
          cluster: { accepted: 1, running: ['green', 'blue'] },
          waiting: { reason: 'task', on: ['green', 'blue'] },
        });
        await p.killDaemon();
      }

      const done = await p.settled('house');
      expect(done).toMatchObject({
        status: 'blocked',
        problem: null,
        final: { note: 'All three are painted.' },
        cluster: { accepted: 3, expected: 3, running: [] },
      });
      expect(
        done.turns.filter(({ role }) => role === 'agent').map(({ outcome }) => outcome),
      ).toEqual(isKilled ? ['interrupted', 'completed'] : ['completed']);
      expect((await p.lazy('show', 'green')).turns[2]).toMatchObject({
        actor: 'agent',
        content: expect.stringContaining('Give it a second coat.'),
      });

      await p.lazy('accept', 'house');
      expect(p.git('log', '--format=%s')).toBe('Do house\nFirst commit');
      expect(PARTS.map((file) => p.git('show', `main:${file}`))).toEqual(['one', 'two', 'one']);
    },
  );
});
