import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { GitHost } from '../../support/forges/git-host';
import type { HostedRepository } from '../../support/forges/git-host/hosted-repository';
import { describeIf } from '../../support/requirements';
import { submitStage } from './stage';

const { p, requestOf, requestsOf, submitted, refresh, turn, tipOf, colleague, reaches } =
  submitStage('gitlab');
const problemOf = async (code: string) => (await refresh(code)).pullRequest.problem;

test('a turn and an accepted subtask are pushed with nobody asking, and so is an amend', async () => {
  const { worktree } = await submitted('moving');
  await p.lazy('unblock', 'moving', '-m', 'More.');
  await reaches('moving', { head: (await p.settled('moving')).head });
  await p.work('part', '--parent', 'moving');
  await p.lazy('accept', 'part', '--yes');
  await reaches('moving', { head: p.git('rev-parse', 'lazy/moving') });

  p.box.gitIn(worktree)('commit', '--amend', '--quiet', '--message', 'Reworded');
  expect(await problemOf('moving')).toBeNull();
  expect(tipOf('lazy/moving')).toBe(p.git('rev-parse', 'lazy/moving'));
});

test('a protected change is pushed only once it is approved, through a subtask too', async () => {
  await p.work('guard', '--prompt', 'RUN echo first > guarded');
  const refusal = { code: 'protected_unpushed', remedy: { files: ['guarded'] } };
  expect(await p.refusal('submit', 'guard', '--yes')).toMatchObject(refusal);
  expect(tipOf('lazy/guard')).toBe('');
  await p.lazy('protected', 'guard', '--approve', 'guarded');
  const { head } = await p.lazy('submit', 'guard', '--yes');

  expect(await turn('guard', 'RUN echo second > guarded')).toMatchObject({
    status: 'conflict',
    pullRequest: { head, problem: refusal },
  });
  expect((await requestOf('guard')).body).not.toContain('turn 2');
  await p.work('heir', '--parent', 'guard');
  expect(await p.refusal('submit', 'heir', '--yes')).toMatchObject(refusal);
  expect([tipOf('lazy/guard'), tipOf('lazy/heir')]).toEqual([head, '']);

  await p.lazy('protected', 'guard', '--approve', 'guarded');
  await reaches('guard', { head: p.git('rev-parse', 'lazy/guard') });
  expect(await p.lazy('submit', 'heir', '--yes')).toMatchObject({ outcome: 'opened' });
});

test("a parent's agent cannot approve what the forge would get before a person has", async () => {
  await submitted('lead');
  const { head } = await submitted('aide', '--parent', 'lead');
  await turn('aide', 'RUN echo x > .gitlab-ci.yml');
  const input = JSON.stringify({ task_id: 'aide', approved_files: ['.gitlab-ci.yml'] });
  await turn('lead', `RUN lazy-agent call lazy_accept '${input}' > answer 2>&1 || true`);
  expect(p.git('show', 'lazy/lead:answer')).toContain('only a person can approve');
  expect(tipOf('lazy/aide')).toBe(head);
});

test('a submit that answers a set-back does not overwrite what was pushed since', async () => {
  await submitted('stale');
  const theirs = colleague('lazy/stale');
  await turn('stale');
  theirs.git('push', '--quiet', '--force');
  expect(await problemOf('stale')).toMatchObject({ code: 'branch_set_back' });

  const tip = theirs.commit({ theirs: 'theirs\n' });
  theirs.git('push', '--quiet', '--force');
  const { number } = await requestOf('stale');
  const held = (p.forge as GitHost).faults.holdReply(
    new RegExp(`/merge_requests/${number}/discussions`),
  );
  const client = await p.connect();
  const looking = client.call('lazy/forge/refresh', { task: 'stale' });
  await held.reached;
  const again = client.call('lazy/forge/submit', { task: 'stale' }, () => held.release());
  await expect(again).rejects.toMatchObject({ code: 'branch_force_pushed' });
  await looking;
  expect(tipOf('lazy/stale')).toBe(tip);
});

test('a force-push is never overwritten, and has a way out', async () => {
  await submitted('forced');
  const theirs = colleague('lazy/forced');
  theirs.git('commit', '--amend', '--quiet', '--message', 'Their words');
  theirs.git('push', '--quiet', '--force');
  const tip = theirs.git('rev-parse', 'HEAD');
  expect(await problemOf('forced')).toMatchObject({
    code: 'branch_force_pushed',
    remedy: { command: 'lazy sync forced' },
  });
  expect(await p.refusal('submit', 'forced')).toMatchObject({ code: 'branch_force_pushed' });
  expect(tipOf('lazy/forced')).toBe(tip);
  await p.lazy('sync', 'forced');
  expect(await problemOf('forced')).toBeNull();
  const head = p.git('rev-parse', 'lazy/forced');
  expect(tipOf('lazy/forced')).toBe(head);

  theirs.git('push', '--quiet', '--force');
  expect(await problemOf('forced')).toMatchObject({ code: 'branch_set_back' });
  expect(tipOf('lazy/forced')).toBe(tip);
  await p.lazy('submit', 'forced');
  expect(tipOf('lazy/forced')).toBe(head);
});

test('commits of others that conflict stay on the forge, and the task says so', async () => {
  const { worktree } = await submitted('clash');
  const theirs = colleague('lazy/clash');
  const tip = theirs.commit({ clash: 'theirs\n' });
  p.box.repositoryAt(worktree).git('checkout', '--quiet', '--detach');
  const mine = p.box.repositoryAt(worktree).commit({ clash: 'mine\n' });
  await refresh('clash');
  theirs.git('push', '--quiet');
  p.box.gitIn(worktree)('checkout', '--quiet', '-B', 'lazy/clash', mine);
  expect(await refresh('clash')).toMatchObject({
    problem: { code: 'merge_conflict' },
    pullRequest: { problem: { code: 'branch_ahead' } },
  });
  expect(tipOf('lazy/clash')).toBe(tip);
});

test('a rejected push is told, and retried', async () => {
  const { head } = await submitted('rejected');
  await p.origin.protect('lazy/rejected');
  const { pullRequest } = await turn('rejected');
  expect(pullRequest).toMatchObject({ head, problem: { code: 'push_rejected' } });
  expect(pullRequest.problem.message).toContain('protected branches');
  expect(pullRequest.retryAt).not.toBeNull();
});

test('a target chosen on the forge is left alone, and reported', async () => {
  const { pullRequest } = await submitted('aimed');
  p.git('push', '--quiet', p.origin.colleagueUrl, 'main:other');
  (p.origin as HostedRepository).request(pullRequest.number).base = 'other';
  expect(await problemOf('aimed')).toMatchObject({ code: 'retargeted_on_forge' });
  expect(await requestOf('aimed')).toMatchObject({ base: 'other' });
});

test('a request that the forge closed with its deleted target is replaced', async () => {
  await submitted('gone');
  const { pullRequest } = await submitted('orphan', '--parent', 'gone');
  await p.origin.editBody(pullRequest.number, 'My own words.');
  await refresh('orphan');
  await p.origin.merge((await requestOf('gone')).number);
  p.git('push', '--quiet', p.origin.colleagueUrl, ':lazy/gone');
  await p.origin.close(pullRequest.number);
  await refresh('orphan');
  await refresh('gone');
  await reaches('orphan', { state: 'open', base: 'main', body: expect.stringMatching(/^My own/) });
  expect(await requestsOf('orphan')).toHaveLength(2);
});

test('after "Update branch" the target\'s work is not the task\'s own', async () => {
  await submitted('updated');
  const theirs = colleague('main');
  theirs.commit({ upstream: 'new\n' });
  theirs.git('push', '--quiet');
  theirs.git('checkout', '--quiet', 'lazy/updated');
  theirs.git('merge', '--quiet', '--no-edit', 'main');
  theirs.git('push', '--quiet');
  const head = theirs.git('rev-parse', 'HEAD');
  expect(await refresh('updated')).toMatchObject({ head, pullRequest: { problem: null } });
  expect(await p.text('diff', 'updated', '--name-only')).toBe('updated\n');
});

test("a linked request is only added to, and stays its author's", async () => {
  const theirs = colleague('main');
  theirs.commit({ feature: 'theirs\n' });
  theirs.git('push', '--quiet', 'origin', 'HEAD:feature');
  const opening = { branch: 'feature', base: 'main', title: 'Theirs', body: 'Their words.' };
  const { url, number } = await p.origin.openRequest(opening);
  const { worktree } = await p.lazy('link', url, '--code', 'linked');
  const { head } = await turn('linked');
  expect(tipOf('feature')).toBe(head);

  p.box.gitIn(worktree)('commit', '--amend', '--quiet', '--message', 'Rewritten');
  expect(await problemOf('linked')).toMatchObject({ code: 'linked_branch_diverged' });
  await p.lazy('close', 'linked', '--yes', '--reason', 'Not mine.');
  await refresh('linked');
  const request = (await p.origin.requests()).find((each) => each.number === number);
  expect(request).toMatchObject({ state: 'open', head, body: 'Their words.' });
});

describeIf('git-lfs', 'with Git LFS', () => {
  test('the objects go with the branch', async () => {
    const server = join(p.box.folder, 'lfs.git');
    p.git('init', '--quiet', '--bare', server);
    p.git('lfs', 'install', '--skip-repo');
    p.git('config', 'lfs.url', `file://${server}`);
    const write = "RUN echo '*.bin filter=lfs -text' > .gitattributes; echo large > large.bin";
    await submitted('large', '--prompt', write);
    const id = /sha256:(\w+)/.exec(p.git('show', `${tipOf('lazy/large')}:large.bin`))![1]!;
    expect(readdirSync(join(server, 'lfs/objects', id.slice(0, 2), id.slice(2, 4)))).toEqual([id]);
  });
});
