import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import type { GitHost } from '../support/forges/git-host';
import { startGitLab } from '../support/forges/gitlab/gitlab';
import { stateOf } from '../support/forges/gitlab/project-state';
import { drivenRepository } from './drivers/driven-repository';

const MESSAGE = { subject: 'Fix it', body: 'Lazy-Task: fix' };

let host: GitHost;
beforeAll(async () => void (host = await startGitLab('/gitlab')));
afterEach(() => host.assertNoErrors());
afterAll(() => host.stop());

/** In a subgroup, on a GitLab that has a relative URL root. */
async function project() {
  const driven = await drivenRepository(host);
  const remote = host.repositories.at(-1)!;
  const state = stateOf(remote);
  const request = await driven.open();
  state.path = 'group/sub.group/app';
  const forge = await driven.connect({ repository: state.path });
  const merge = (head = request.head) => forge.merge(request.number, { head, ...MESSAGE });
  const states = async (head = request.head) =>
    Object.fromEntries((await forge.checks(head)).map((check) => [check.name, check.state]));
  return { ...driven, remote, state, forge, request, merge, states };
}

it('runs no quick action, and reads a description back as it was given', async () => {
  const { forge, state, request, push } = await project();
  const body = '/merge\nDone.\n\n/APPROVE\n```\n/close\n```\n/label ~bug\n/usr/bin/env\n/ready';
  await push('other', { o: 'o\n' });
  const opened = await forge.openRequest({ ...request, branch: 'other', body });
  expect(opened.body).toBe(body);
  expect((await forge.updateRequest(opened.number, { body })).body).toBe(body);
  await forge.updateRequest(opened.number, { body: 'a\r\n\r/mer\rge\r\n\0/close' });
  expect(state.quickActions).toEqual([]);
  expect(host.calls.at(-2)!.body).toMatchObject({
    description: expect.stringContaining('\n/usr/bin/env\n'),
  });
});

it('marks a draft in its title, once and within the limit', async () => {
  const { forge, remote, request, push } = await project();
  for (const [branch, title] of Object.entries({ long: 'x'.repeat(255), marked: '[Draft] Two' })) {
    await push(branch, { [branch]: 'x\n' });
    await forge.openRequest({ ...request, branch, title, isDraft: true });
  }
  const titles = (await remote.requests()).map(({ title }) => title);
  expect(titles).toEqual(['Fix it', `Draft: ${'x'.repeat(247)}…`, '[Draft] Two']);
  expect(await forge.getRequest(3)).toMatchObject({ title: 'Two', isDraft: true });
});

it("does not take a fork's request for the branch's own", async () => {
  const { forge, remote, request } = await project();
  const { branch, base, head } = request;
  await remote.openRequest({ branch, base, head, title: 'Theirs', isFromFork: true });
  expect(await forge.findRequest(request.branch)).toEqual(request);
  expect(await forge.getRequest(2)).toMatchObject({ isFromFork: true });
});

it('threads replies, and leaves out internal notes', async () => {
  const { forge, remote, state, request } = await project();
  const first = remote.addComment(1, { by: 'colleague', body: 'All of it?', file: 'a' });
  state.internalNotes.add(remote.addComment(1, { by: 'colleague', body: 'Secret.' }).id);
  remote.addComment(1, { by: 'stranger', body: 'Between.' });
  remote.addComment(1, { by: 'owner', body: 'Yes.', replyTo: first.id });
  const comments = await forge.comments(1);
  const place = { file: 'a', side: 'new', line: null, commit: request.head };
  expect(comments).toMatchObject([
    { body: 'All of it?', place, url: `${request.url}#note_${first.id}` },
    { body: 'Between.', place: null },
    { body: 'Yes.', place, thread: comments[0].thread },
  ]);

  const before = host.calls.length;
  await forge.comments(1);
  expect(host.calls.slice(before).filter(({ url }) => url.href.includes('/users/'))).toEqual([]);
  state.inheritedLevel = 20;
  expect(await forge.canWrite(comments[0].author)).toBe(false);
});

it('takes an internal project for a public one, and matches wildcard rules', async () => {
  const { forge, remote, state } = await project();
  state.visibility = 'internal';
  expect(await forge.describe()).toMatchObject({ isPublic: true });
  for (const rule of ['lazy/*', 'rel*.*-stable', 'a*a']) await remote.protect(rule);
  const expected = {
    ...{ 'lazy/fix': true, 'lazy/not/pushed': true, 'rel/1.2-stable': true },
    ...{ main: false, 'rel/12-stable': false, a: false },
  };
  for (const [branch, isProtected] of Object.entries(expected)) {
    expect([branch, await forge.isProtected(branch)]).toEqual([branch, isProtected]);
  }
  host.faults.answer(/protected_branches/, { status: 403, body: { message: '403 Forbidden' } });
  expect(await forge.isProtected('unknown')).toBeNull();
});

it('gives the merge commit where the project puts one on top of the squash', async () => {
  const { state, request, local, merge, push, fetch } = await project();
  state.mergeMethod = 'merge';
  const base = await push('main', { c: 'c\n' });
  const outcome = await merge();
  const mergeCommit = await fetch('main');
  expect(outcome).toMatchObject({ kind: 'merged', request: { mergeCommit, head: request.head } });
  expect(local.git('log', '-1', '--format=%P%n%B', mergeCommit)).toBe(
    `${base} ${state.squashCommits.get(1)}\nFix it\n\nLazy-Task: fix`,
  );
});

it('says why it does not merge, and when to ask again', async () => {
  const { state, request, merge, push } = await project();
  const held = (kind: string, words: string) => ({
    kind: 'held',
    hold: { kind, reason: expect.stringContaining(words) },
  });
  for (const [status, outcome] of Object.entries({
    checking: { kind: 'busy' },
    discussions_not_resolved: held('reviews', 'resolved'),
    need_rebase: held('behind', 'target'),
    not_yet_invented: held('rule', 'not_yet_invented'),
  })) {
    state.mergeStatuses.set(1, status);
    expect(await merge()).toEqual(outcome);
  }
  state.mergeStatuses.clear();
  host.faults.answer(/^PUT .*merge$/, {
    status: 422,
    body: { message: 'Branch cannot be merged' },
  });
  expect(await merge()).toEqual(held('rule', 'Branch cannot be merged'));
  state.mayOwnerMerge = false;
  expect(await merge()).toEqual(held('rule', 'may not merge into main'));
  state.mayOwnerMerge = true;
  state.squashOption = 'never';
  expect(await merge()).toEqual(held('rule', 'does not allow squashing'));
  state.squashOption = 'default_off';

  state.staleHeads.set(1, request.head);
  const head = await push(request.branch, { b: 'b\n' });
  expect([await merge(head), await merge()]).toEqual([{ kind: 'busy' }, { kind: 'busy' }]);
  state.staleHeads.clear();
  expect(await merge()).toEqual({ kind: 'head_moved', head });
});

it('joins a merge train once, and never merges past it', async () => {
  const { remote, request, merge } = await project();
  await remote.protect('main', { queue: true });
  const before = host.calls.length;
  const queued = { kind: 'held', hold: { kind: 'queue' } };
  expect([await merge(), await merge()]).toMatchObject([queued, queued]);
  expect(host.calls.slice(before).filter(({ method }) => method !== 'GET')).toMatchObject([
    { method: 'POST', body: { sha: request.head, squash: true } },
  ]);
  await remote.merge(1);
  expect(await merge()).toMatchObject({ kind: 'merged' });
});

it('reads manual jobs, jobs that may fail, triggers and outside statuses', async () => {
  const { forge, remote, state, request, states } = await project();
  state.jobs = new Map(
    Object.entries({
      flaky: { allowFailure: true },
      preview: { status: 'manual', allowFailure: true },
      gate: { status: 'manual' },
      later: { status: 'skipped' },
      stopped: { status: 'canceled' },
      child: { kind: 'bridge' },
      outside: { kind: 'external' },
    } as const),
  );
  const log =
    'section_start:17:step_script[collapsed=true]\rnpm test\nsection_end:18:step_script\r';
  for (const name of state.jobs.keys()) {
    const words = name === 'outside' ? 'Two alerts' : log;
    await remote.setCheck(request.head, { name, state: 'failed', log: words });
  }
  expect(await states()).toEqual({
    ...{ flaky: 'passed', preview: 'passed', gate: 'pending', later: 'passed' },
    ...{ stopped: 'failed', child: 'failed', outside: 'failed' },
  });
  const checks = await forge.checks(request.head);
  const logOf = (name: string) => forge.checkLog(checks.find((check) => check.name === name)!);
  expect([await logOf('stopped'), await logOf('outside')]).toEqual(['npm test\n', 'Two alerts']);
  state.hasCi = false;
  expect(await states()).toEqual({});
});

it('counts a merged-results pipeline for its own head only, and one that has no job', async () => {
  const { forge, remote, state, request, states, push } = await project();
  const parents = ['-p', 'main', '-p', request.head];
  const result = remote.bare.git('commit-tree', `${request.head}^{tree}`, ...parents, '-m', 'Try');
  state.mergedResults.set(result, 1);
  await remote.setCheck(result, { name: 'test', state: 'failed' });
  expect(await states()).toEqual({ test: 'failed' });

  const head = await push(request.branch, { b: 'b\n' });
  expect(await states(head)).toEqual({});
  state.yamlErrors.set(head, 'jobs:test config contains unknown keys: scrip');
  const checks = await forge.checks(head);
  expect(checks).toMatchObject([{ name: 'pipeline', state: 'failed' }]);
  expect(await forge.checkLog(checks[0])).toContain('unknown keys');
});

it('is tested against a stand-in that takes no unknown route or parameter', async () => {
  for (const path of ['/user?fields=all', '/users/1/keys']) {
    expect((await fetch(`${host.origin}/gitlab/api/v4${path}`)).status).toBe(500);
    expect(() => host.assertNoErrors()).toThrow(/fields|no route/);
  }
});
