import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { beforeEach, describe, expect, test } from 'vitest';
import { answering, faultyGateway } from '../../support/forges/faulty-gateway';
import { suiteForgeProject } from '../../support/forges/forge-project';
import { AGENT, submitted } from './submitted';

const READS_ALL = `if [ "$turn" = 2 ]; then {
  lazy-agent call lazy_show '{}'; lazy-agent call lazy_show '{"section": "comments"}'
  lazy-agent call lazy_show '{"section": "threads"}'; lazy-agent call lazy_search '{"query": "outsider"}'
} > "$HOME/prompt-0"; fi`;

describe('reactions to a pull request', () => {
  const p = suiteForgeProject('gitlab', { agent: `${READS_ALL}\n${AGENT}`, isPublic: true });
  beforeEach(() => p.resetConfig());

  test('praise, strangers and unlisted bots start nothing, and the agent cannot look them up', async () => {
    const t = await submitted(p, 'calm');
    await p.origin.approve(t.number);
    await t.comment({ by: 'colleague', body: 'LGTM 👍', file: 'c', line: 1 });
    await t.comment({ by: 'stranger', body: 'An outsider whispers' });
    await t.comment({ by: 'bot', body: 'Beep' });
    expect(await t.refresh()).toMatchObject({ status: 'submitted', turnCount: 1 });
    const gates = async () =>
      JSON.stringify(await t.client.call('lazy/merge/gates', { task: 'calm' }));
    expect(await gates()).not.toContain('queued_comments');

    p.configure({ remote: { react_to_bots: [p.origin.login('bot')] } });
    await t.comment({ by: 'stranger', body: 'An outsider whispers here', file: 'a', line: 1 });
    await t.comment({ by: 'bot', body: 'Unused import' });
    expect(await t.settle()).toMatchObject({ turnCount: 2 });
    expect(await gates()).toContain('queued_comments');
    expect(t.prompt(2)).toContain('> Unused import');
    expect(t.prompt(0)).toContain('Do calm');
    expect(t.prompt(2) + t.prompt(0)).not.toContain('whispers');
  });

  test('a comment during a turn is taken up after it, until the cap, which a person lifts', async () => {
    p.configure({ daemon: { max_auto_turns: 2 } });
    const t = await submitted(p, 'busy');
    await t.comment({ by: 'colleague', body: 'HOLD-ON' });
    await t.refresh();
    await expect.poll(t.get).toMatchObject({ turnCount: 2 });
    await t.comment({ by: 'colleague', body: 'One more' });
    await t.refresh();
    p.release(t, 'go');
    await expect.poll(t.get).toMatchObject({ status: 'submitted', turnCount: 3 });
    expect(t.prompt(3)).toContain('> One more');

    await t.comment({ by: 'colleague', body: 'And another' });
    expect(await t.refresh()).toMatchObject({
      status: 'submitted',
      turnCount: 3,
      problem: { code: 'auto_turns_spent' },
    });
    expect((await t.notes()).at(-1)).toMatchObject({ state: 'queued' });

    await p.lazy('comment', 'busy', '-m', 'I have looked');
    expect(await t.settle()).toMatchObject({ turnCount: 4, problem: null });
    expect(t.prompt(4)).toContain('> And another');
  });

  test('comments that one turn has no room for start the next', async () => {
    p.configure({ daemon: { auto_react_comments: false } });
    const t = await submitted(p, 'flood');
    for (let count = 0; count < 11; count += 1) {
      await t.comment({ by: 'colleague', body: `Point ${count}: ${'x'.repeat(19_000)}` });
    }
    await t.refresh();
    p.configure({ daemon: { auto_react_comments: true } });
    await t.settle();
    expect(await t.settle()).toMatchObject({ status: 'submitted', turnCount: 3 });
    expect(t.prompt(2)).not.toContain('Point 0:');
    expect(t.prompt(3)).toContain('> Point 0:');
  });

  test('a task that a person stopped stays stopped', async () => {
    const t = await submitted(p, 'halt');
    await p.lazy('unblock', 'halt', '-m', 'HOLD-ON');
    await p.lazy('stop', 'halt');
    await t.comment({ by: 'colleague', body: 'Carry on' });
    expect(await t.refresh()).toMatchObject({ status: 'submitted', turnCount: 2 });
    expect(await t.notes()).toMatchObject([{ state: 'queued' }]);
  });

  /** Pushes a commit to a branch as a colleague would, from a clone of their own. */
  async function pushAsColleague(from: string, branch: string) {
    const script = `git clone -q -b "$2" "$1" "clone-$$" && cd "clone-$$" && echo theirs > theirs &&
      git add . && git -c user.name=C -c user.email=c@example.com commit -qm Theirs &&
      git push -q origin "HEAD:refs/heads/$3" && git rev-parse HEAD`;
    const args = ['-c', script, 'sh', p.origin.colleagueUrl, from, branch];
    const { stdout } = await promisify(execFile)('sh', args, { cwd: p.box.folder, env: p.env });
    return stdout.trim();
  }

  test("a comment on a colleague's commit keeps its lines", async () => {
    const t = await submitted(p, 'ahead');
    const commit = await pushAsColleague('lazy/ahead', 'lazy/ahead');
    await t.comment({ by: 'stranger', body: 'Whose is this?', file: 'theirs', line: 1 });
    await t.refresh();
    expect(await t.threads()).toMatchObject([
      { original: { commit, snippet: expect.stringContaining('theirs') } },
    ]);
  });

  test('comments from before a link start nothing, and go with the first that does', async () => {
    await pushAsColleague('main', 'topic');
    const { number, url } = await p.origin.openRequest({
      branch: 'topic',
      base: 'main',
      title: 'T',
    });
    await p.origin.comment(number, { by: 'colleague', body: 'Old news' });
    const task = await p.lazy('link', url, '--code', 'linked');
    expect(await p.lazy('status', 'linked', '--refresh')).toMatchObject({
      status: 'submitted',
      turnCount: 0,
    });

    await p.origin.comment(number, { by: 'colleague', body: 'Fresh news' });
    await p.lazy('status', '--refresh');
    await p.lazy('wait', 'linked');
    expect(p.prompt(task, 1)).toMatch(/> Old news[^]*> Fresh news/);
  });

  test('a comment starts nothing until the forge says that its author may write', async () => {
    const t = await submitted(p, 'unsure');
    const gateway = await faultyGateway(p.origin.apiUrl);
    gateway.fault = answering(500, /members/);
    p.configure({ remote: { api_url: gateway.apiUrl } });
    await t.refresh();
    await t.comment({ by: 'colleague', body: 'Rename it' });
    expect(await t.refresh()).toMatchObject({
      status: 'submitted',
      pullRequest: { problem: { code: 'forge_unreachable' } },
    });
    expect(await t.notes()).toMatchObject([{ body: 'Rename it', state: 'queued' }]);

    gateway.fault = null;
    expect(await t.settle()).toMatchObject({ turnCount: 2, pullRequest: { problem: null } });
  });
});
