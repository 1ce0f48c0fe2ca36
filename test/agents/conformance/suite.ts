import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { engine } from '../../support/engine';
import { textOf } from '../../support/project';
import { describeIf } from '../../support/requirements';
import { always, type ScriptedStep, STEP_USAGE } from '../../support/scripted-server';
import { suiteProject } from '../../support/suite-project';
import type { Adapter } from './adapter';

const KEY = 'sk-made-up-real-secret-key';

/** Spelled so that the command itself does not hold what it looks for. */
const SEARCH_FOR_THE_KEY = `env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline | tr '\\0' '\\n' | grep 'real-secre[t]'
  grep -rIsh 'real-secre[t]' /workspace /home /tmp /lazy /etc /run /var; echo "search $((1 + 1)) done"`;

const FILES = {
  a: 'old\n',
  '.env': 'PASSWORD=hunter-of-the-deep\n',
  'AGENTS.md': 'House rule: indent with tabs.\n',
  'notes-server.cjs': readFileSync(join(import.meta.dirname, 'notes-server.cjs')),
};

const NOTES_SERVER = {
  mcp_servers: {
    notes: { command: ['node', '/workspace/notes-server.cjs'], env: { NOTE: 'worth $5' } },
  },
};

const usageOf = (steps: number) =>
  Object.fromEntries(Object.entries(STEP_USAGE).map(([name, tokens]) => [name, steps * tokens]));

/** What lazy promises of every agent, tried on its real CLI through the daemon and `lazy`. */
export function conformance<Body>(agent: Adapter<Body>) {
  describeIf(agent.requirement, `the real ${agent.title} in a container with no network`, () => {
    const p = suiteProject({
      runner: 'docker',
      repository: { files: FILES },
      env: { [agent.keyVariable]: KEY },
    });
    const { say } = agent;
    const commit = (message: string) => agent.mcp('lazy', 'lazy_commit', { message });

    /** Gives the profile `tested` a model of its own, for the task `code`. */
    async function modelFor(code: string, steps: ScriptedStep<Body>[], profile = {}) {
      const model = await agent.server();
      model.push(...steps);
      p.resetConfig({
        agent: { agent_id: 'tested' },
        agents: { tested: { ...agent.profile(model.url), ...profile } },
        runner: { network: 'none' },
      });
      // Or a task that a failed test leaves would go on with the next test's model.
      onTestFinished(async () => void (await p.run(['close', code, '--yes'])));
      const last = () => model.requests.at(-1)!.body;
      return { ...model, last, told: () => JSON.stringify(last()) };
    }

    async function unblock(code: string, message: string, ...more: string[]) {
      await p.lazy('unblock', code, '-m', message, ...more);
      return p.settled(code);
    }

    const repliesOf = ({ turns }) => turns.filter(({ role }) => role === 'agent');

    test('edits, commits and resumes, and each of three turns has the tokens that the model reported', async () => {
      const model = await modelFor('work', [
        agent.read('/workspace/a'),
        agent.edit('/workspace/a', 'old', 'new'),
        commit('Renew a'),
        say('The first reply.'),
      ]);
      const first = await p.work('work', '--prompt', 'Make a new.');

      expect(first).toMatchObject({
        status: 'blocked',
        problem: null,
        commits: [{ subject: 'Renew a' }],
      });
      const opening = model.requests[0].body;
      expect(agent.mcpTools(opening)).toEqual(
        expect.arrayContaining(
          ['commit', 'final', 'status', 'update_progress'].map((name) => `lazy/lazy_${name}`),
        ),
      );
      expect(JSON.stringify(opening)).toContain('You are working on one task in lazy');
      expect(JSON.stringify(opening)).toContain('House rule: indent with tabs.');
      expect(JSON.stringify(opening)).toContain('Make a new.');

      model.push(say('The second reply.'));
      await p.lazy('memory', 'save', 'late', '-m', 'Saved after the session began.');
      await unblock('work', 'Is that all?');
      await p.lazy('memory', 'remove', 'late');
      expect(model.told()).toContain('- late: Saved after the session began.');
      expect(JSON.stringify(agent.ownPart(model.last()))).toMatch(/Renew a.*The first reply\./);
      expect(model.told()).toMatch(/The first reply\..*Goal: Do work.*Is that all\?/);

      model.push(
        agent.write('/workspace/why', 'Why a is new.\n'),
        commit('Explain'),
        say('The third reply.'),
      );
      expect(repliesOf(await unblock('work', 'Explain it too.'))).toMatchObject([
        { content: 'The first reply.', outcome: 'completed', usage: usageOf(4) },
        { content: 'The second reply.', outcome: 'completed', usage: usageOf(1) },
        { content: 'The third reply.', outcome: 'completed', usage: usageOf(3) },
      ]);
      expect(await p.text('diff', 'work')).toMatch(/-old\n\+new\n[^]*\+Why a is new\./);
    });

    test('writes the overview of a report, with no task and no tool of lazy that acts', async () => {
      const model = await modelFor('summed', [say('A quiet week.')]);
      await p.lazy('create', '--code', 'summed', '--goal', 'Sum it up');
      await p.lazy('close', 'summed', '--reason', 'Not needed', '--yes');

      const { overview } = await p.lazy('report', '--summarize');

      expect(overview).toMatchObject({ text: 'A quiet week.', agent: 'tested' });
      expect(model.told()).toMatch(/Sum it up.*Not needed/);
      expect(agent.mcpTools(model.last()).sort()).toEqual([
        'lazy/lazy_denied',
        'lazy/lazy_memory_recall',
      ]);
    });

    test('reaches its model with a key that its container never holds', async () => {
      const model = await modelFor('key', [agent.shell(SEARCH_FOR_THE_KEY), say('Searched.')]);
      const task = await p.work('key');

      expect(model.requests.map(({ headers }) => agent.keyIn(headers))).toEqual([KEY, KEY]);
      expect(model.told()).toContain('LAZY_TASK=key');
      expect(model.told()).toContain('search 2 done');
      const containers = await Promise.all(
        (await p.containers()).map((id) => engine().docker.getContainer(id).inspect()),
      );
      expect(containers).toMatchObject([{ HostConfig: { NetworkMode: 'none' } }]);
      const seen = [model.last(), containers, task, await p.text('watch', 'key')];
      expect(JSON.stringify(seen)).not.toContain('real-secret');
    });

    test('answers from its session without being able to write, and can write again afterwards', async () => {
      const model = await modelFor('ask', [say('I chose blue.')], NOTES_SERVER);
      await p.work('ask');

      model.push(
        agent.write('/workspace/written', 'x\n'),
        agent.shell('echo x > /workspace/a'),
        commit('Slip it in'),
        agent.read('/workspace/a'),
        say('Because of the sea.'),
      );
      expect(await p.text('ask', 'ask', '-m', 'Why blue?')).toContain('Because of the sea.');

      expect(JSON.stringify(agent.ownPart(model.last()))).toContain('I chose blue.');
      const offered = agent.mcpTools(model.last());
      expect(offered).toContain('lazy/lazy_status');
      expect(offered).not.toContain('lazy/lazy_commit');
      expect(offered).not.toContain('notes/look_up');
      const task = await p.lazy('show', 'ask');
      expect(task.commits).toEqual([]);
      expect(textOf(join(task.worktree, 'a'))).toBe('old\n');
      expect(existsSync(join(task.worktree, 'written'))).toBe(false);

      model.push(agent.write('/workspace/written', 'x\n'), commit('Write it'), say('Written.'));
      expect(await unblock('ask', 'Now write.')).toMatchObject({
        commits: [{ subject: 'Write it' }],
      });
      expect(agent.mcpTools(model.last())).toContain('lazy/lazy_commit');
    });

    if (agent.streamsAnswers) {
      test('streams an answer while the model is still writing it', async () => {
        let finish = (): void => undefined;
        const go = new Promise<void>((resolve) => (finish = resolve));
        await modelFor('stream', [say('Nothing to do.'), agent.sayInTwo('It was ', go, 'done.')]);
        await p.work('stream');
        const client = await p.connect();
        const question = { task: 'stream', intent: 'ask', body: 'Why?' } as const;
        const { id } = await client.call('lazy/threads/post', question);
        const message = { task: 'stream', message: id };

        const pieces: string[] = [];
        const { stream } = await client.call('lazy/threads/watch', message);
        for await (const bytes of client.read(stream)) {
          pieces.push(bytes.toString());
          finish();
        }

        expect(pieces).toEqual(['It was ', 'done.']);
        const { answer } = await client.call('lazy/threads/wait', message);
        expect(answer).toMatchObject({ body: 'It was done.', source: 'session' });
      });
    }

    test('is told why a call was denied, never sees the secret, and works on', async () => {
      const model = await modelFor('denied', [
        agent.read('/workspace/.env'),
        agent.shell('cat .env'),
        agent.write('/workspace/after', 'x\n'),
        commit('Work on'),
        say('Done without it.'),
      ]);
      const task = await p.work('denied');

      expect(task).toMatchObject({ problem: null, commits: [{ subject: 'Work on' }] });
      expect(repliesOf(task)).toMatchObject([{ content: 'Done without it.' }]);
      expect(JSON.stringify(model.requests)).not.toContain('hunter-of-the-deep');
      // The call that takes the denied one's place has the reason too, but only a result tells it.
      const count = (told: unknown) => JSON.stringify(told).split('holds secrets').length - 1;
      const [none, one, two] = model.requests.map(
        ({ body }) => count(body) - count(agent.ownPart(body)),
      );
      expect(none).toBe(0);
      expect(one).toBeGreaterThan(none);
      expect(two).toBeGreaterThan(one);
      expect(await p.text('show', 'denied')).toContain('proxy.policy.deny_secret_path_reads');
    });

    test("offers and calls the profile's own MCP server", async () => {
      const steps = [agent.mcp('notes', 'look_up', {}), say('Looked it up.')];
      const model = await modelFor('mcp', steps, NOTES_SERVER);
      await p.work('mcp');

      expect(agent.mcpTools(model.requests[0].body)).toContain('notes/look_up');
      expect(model.told()).toContain('The note is worth $5.');
    });

    test('is told the history when it takes a task over, and hands its own on', async () => {
      const model = await modelFor('relay', [say('I read c, and would add d.')]);
      await p.work('relay', '--agent', 'script', '--prompt', 'Start with c.');

      await unblock('relay', 'Take over.', '--agent', 'tested');
      expect(model.told()).toMatch(/Start with c\..*Wrote c\..*Take over\./);

      const task = await unblock('relay', 'Take it back.', '--agent', 'script');
      expect(repliesOf(task).map(({ content }) => content)).toEqual([
        'Wrote c.',
        'I read c, and would add d.',
        'Wrote c.',
      ]);
      expect(p.prompt(task, 2)).toMatch(/I read c, and would add d\.[^]*Take it back\./);
    });

    test('starts afresh from the stored history when its session is gone, with the feedback', async () => {
      const model = await modelFor('lost', [say('I chose the blue one.'), say('Now it is red.')]);
      const task = await p.work('lost', '--prompt', 'Pick a colour.');
      rmSync(p.homeFile(task, agent.sessionFolder), { recursive: true });

      const after = await unblock('lost', 'Make it red.');

      expect(after).toMatchObject({ turnCount: 2, problem: null, queuedFeedback: [] });
      expect(repliesOf(after)[1].content).toBe('Now it is red.');
      expect(agent.ownPart(model.last())).toEqual([]);
      expect(model.told()).toMatch(/Pick a colour\..*I chose the blue one\..*Make it red\./);
    });

    test('stops for a person when its credential is refused', async () => {
      await modelFor('refused', [always(agent.fail(401))]);
      const task = await p.work('refused');

      expect(task).toMatchObject({
        status: 'blocked',
        turnCount: 1,
        problem: { code: 'auth_failed', message: expect.stringContaining('Scripted failure 401') },
      });
    });

    test('takes no half of an answer for a whole one, and tries again', async () => {
      const model = await modelFor('cut', [always(agent.cut())]);
      await p.start('cut');
      const client = await p.connect();
      const turns = () => client.all('lazy/turns/list', { task: 'cut' });
      await expect
        .poll(async () => repliesOf({ turns: await turns() })[0]?.cause)
        .toContain('The connection to the provider failed');

      model.push(say('All of an answer.'));
      const task = await p.settled('cut');
      expect(task).toMatchObject({ status: 'blocked', problem: null });
      expect(repliesOf(task).filter(({ outcome }) => outcome === 'completed')).toMatchObject([
        { content: 'All of an answer.' },
      ]);
    });

    test('is paused by a usage limit, and resumes once at its reset', async () => {
      const asked: number[] = [];
      const timed =
        (step: ScriptedStep<Body>): ScriptedStep<Body> =>
        (...call) => {
          asked.push(Date.now());
          step(...call);
        };
      const limit = agent.fail(429, { headers: { 'retry-after': '4' } });
      const model = await modelFor('limit', [timed(limit), timed(say('Back at work.'))]);
      const task = await p.work('limit');

      expect(task).toMatchObject({ status: 'blocked', problem: null });
      expect(repliesOf(task)).toMatchObject([
        { cause: expect.stringContaining("The provider's usage limit was reached") },
        { outcome: 'completed', content: 'Back at work.' },
      ]);
      expect(model.requests).toHaveLength(2);
      // No load can make it earlier.
      expect(asked[1]).toBeGreaterThanOrEqual(asked[0] + 4000);
    });
  });
}
