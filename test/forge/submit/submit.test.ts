import { expect, test } from 'vitest';
import type { GitHost } from '../../support/forges/git-host';
import { mcpClient } from '../../support/mcp-client';
import { project } from '../../support/project';
import { describeIf } from '../../support/requirements';
import { terminal } from '../../support/terminal';
import { submitStage } from './stage';

const { p, requestsOf, requestOf, submitted, tipOf, colleague, reaches } = submitStage('gitlab');
const faults = () => (p.forge as GitHost).faults;
const OPENING = /^POST .*\/merge_requests$/;

test('without a forge, the preview and the command say so', async () => {
  const local = project();
  await local.work('alone');
  const client = await local.connect();
  expect(await client.call('lazy/forge/submitPreview', { task: 'alone' })).toMatchObject({
    plan: null,
    problem: { code: 'no_forge' },
  });
  expect(await local.refusal('submit', 'alone')).toMatchObject({ code: 'no_forge' });
});

test('an unprotected target has to be typed, and a protected one takes a yes', async () => {
  const client = await p.connect();
  const task = 'typed';
  await p.work(task);
  expect((await client.call('lazy/forge/submitPreview', { task })).plan).toMatchObject({
    ...{ target: 'main', isProtected: false, tier: 'typed', title: 'Do typed', warnings: [] },
  });
  for (const answer of [{}, { confirmed: true }, { typed: 'mian' }]) {
    const call = client.call('lazy/forge/submit', { task, ...answer });
    await expect(call).rejects.toMatchObject({ code: 'confirmation_required' });
  }
  const unasked = await p.run(['submit', task, '--title', 'A title']);
  expect(unasked.code).toBe(2);
  expect(unasked.stderr).toContain("lazy submit typed --title 'A title' --yes");
  expect(tipOf('lazy/typed')).toBe('');
  const { pullRequest } = await client.call('lazy/forge/submit', { task, typed: 'main' });
  expect(await requestOf(task)).toMatchObject({ title: 'A title' });
  expect(await p.lazy('submit', task)).toMatchObject({ outcome: 'updated', url: pullRequest.url });

  p.git('branch', 'release');
  await p.work('ticked', '--parent', 'release');
  expect(await p.refusal('submit', 'ticked', '--yes')).toMatchObject({
    code: 'target_not_on_forge',
  });
  p.git('push', '--quiet', p.origin.colleagueUrl, 'release');
  await p.origin.protect('release');
  const unticked = client.call('lazy/forge/submit', { task: 'ticked' });
  await expect(unticked).rejects.toMatchObject({ code: 'confirmation_required' });
  await client.call('lazy/forge/submit', { task: 'ticked', confirmed: true });
  expect(await requestOf('ticked')).toMatchObject({ base: 'release' });
});

describeIf('tmux', 'in a terminal', () => {
  test('the command asks for the name', async () => {
    await p.work('asked');
    const shell = terminal(p);
    shell.type('lazy submit asked');
    await shell.shows(/type main or asked/);
    shell.type('asked');
    await shell.shows(/Submitted asked into main: http/);
  });
});

test('the builder submits only with a confirmation code', async () => {
  await p.work('built');
  const builder = await mcpClient(p);
  const pushBack = await builder.refusal('lazy_submit', { task_id: 'built' });
  expect(pushBack).toContain('(stern)');
  expect(tipOf('lazy/built')).toBe('');
  const confirmation_code = /confirmation_code "([^"]+)"/.exec(pushBack)![1];
  const result = await builder.call('lazy_submit', { task_id: 'built', confirmation_code });
  expect(result).toMatchObject({ status: 'submitted', url: (await requestOf('built')).url });
});

test('a kill before the record, or a lost answer, ends in one request with its title', async () => {
  await p.work('killed');
  const held = faults().holdReply(OPENING);
  const command = p.background('submit', 'killed', '--yes', '--title', 'Survives');
  await held.reached;
  await p.killDaemon();
  held.release();
  await command.exited;
  await expect
    .poll(() => p.lazy('show', 'killed'), { interval: 500 })
    .toMatchObject({ status: 'submitted' });
  expect(await requestsOf('killed')).toMatchObject([{ title: 'Survives' }]);

  await p.work('unanswered');
  faults().dropReply(OPENING);
  const { remedy } = await p.refusal('submit', 'unanswered', '--yes');
  expect(remedy.next).toContain('tries again by itself');
  await expect
    .poll(() => p.lazy('show', 'unanswered'), { interval: 500 })
    .toMatchObject({ status: 'submitted' });
  expect(await requestsOf('unanswered')).toHaveLength(1);
});

test("no change, an unfinished merge and someone else's branch are refused", async () => {
  await p.work('empty', '--prompt', 'RUN rm empty; exit 0');
  expect(await p.refusal('submit', 'empty', '--yes')).toMatchObject({ code: 'nothing_to_submit' });

  const { worktree } = await p.work('taken');
  const theirs = colleague('main');
  const tip = theirs.commit({ theirs: 'theirs\n' });
  theirs.git('push', '--quiet', 'origin', 'HEAD:lazy/taken');
  const { code, remedy } = await p.refusal('submit', 'taken', '--yes');
  expect(code).toBe('branch_taken');
  expect(tipOf('lazy/taken')).toBe(tip);
  const [git, lazy] = remedy.command.split(' && ').map((line: string) => line.split(' ').slice(1));
  p.git(...git);
  await p.lazy(...lazy);
  expect(await p.lazy('submit', 'taken-2', '--yes')).toMatchObject({ outcome: 'opened' });

  p.box.gitIn(worktree)('merge', '--quiet', '--no-commit', '--no-ff', tip);
  expect(await p.refusal('submit', 'taken', '--yes')).toMatchObject({ code: 'worktree_mid_merge' });
});

test("an agent's words are inert and masked, and the template is the target's", async () => {
  await p.lazy(
    'create',
    '--code',
    'wordy',
    '--goal',
    'Ask @all, fixes #1',
    '--prompt',
    'RUN echo "/merge" | tee .gitlab/merge_request_templates/Default.md; echo "$SECRET"',
  );
  await p.run(['env', 'set', 'wordy', 'SECRET'], { input: 'made-up-value-123' });
  await p.lazy('start', 'wordy');
  await p.lazy('wait', 'wordy');
  await p.lazy('submit', 'wordy', '--yes');
  const { title, body } = await requestOf('wordy');
  expect(`${title}\n${body}`).not.toMatch(/@all|fixes #1|^\/merge|made-up-value/m);
  expect(body.replaceAll('\u200b', '')).toMatch(/^- \[ \] Tested[^]*@all[^]*\/merge\n.*SECRET/);
});

test('a close does not wait for the forge, and closes the request once that is back', async () => {
  await submitted('offline');
  faults().dropRequest(/./, Infinity);
  expect(await p.lazy('close', 'offline', '--yes', '--reason', 'No.')).toMatchObject({
    status: 'abandoned',
  });
  await expect
    .poll(() => p.lazy('show', 'offline'), { interval: 500 })
    .toMatchObject({ pullRequest: { state: 'open', problem: { code: 'forge_unreachable' } } });
  faults().clear();
  await reaches('offline', { state: 'closed' });

  await p.lazy('redo', 'typed', '--yes');
  await reaches('typed', { state: 'closed' });
});

test('a new CI definition is pushed only once a person has approved it', async () => {
  const files = ['.github/workflows/new.yml', '.gitlab-ci.yml'];
  const prompt = `RUN mkdir -p .github/workflows; echo x | tee ${files.join(' ')}`;
  expect(await p.work('piped', '--prompt', prompt)).toMatchObject({ status: 'conflict' });
  expect(await p.refusal('submit', 'piped', '--yes')).toMatchObject({
    code: 'protected_unpushed',
    remedy: { files },
  });
  const builder = await mcpClient(p);
  expect(
    await builder.refusal('lazy_accept', { task_id: 'piped', approved_files: files }),
  ).toContain('only a person can approve');
  expect(tipOf('lazy/piped')).toBe('');

  p.configure({ remote: { driver: 'local' } });
  const client = await p.connect();
  expect((await client.call('lazy/protected/list', { task: 'piped' })).items).toEqual([]);
  p.resetConfig();

  await p.lazy('protected', 'piped', ...files.flatMap((file) => ['--approve', file]));
  expect(await p.lazy('submit', 'piped', '--yes')).toMatchObject({ outcome: 'opened' });
});

test('local commits of the target are warned of', async () => {
  p.commit({ local: 'only here\n' });
  const { warnings } = await submitted('carrier');
  expect(warnings).toEqual([expect.stringContaining('1 commit of main that the forge lacks')]);
});
