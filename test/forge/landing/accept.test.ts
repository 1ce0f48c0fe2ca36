import { afterEach, expect, test } from 'vitest';
import { describeForge } from '../../support/forges/describe-forge';
import { suiteSite } from './site';

const kind = 'github';

describeForge(kind, 'an accept with a forge', () => {
  const p = suiteSite(kind);
  const gatesOf = async (code: string) =>
    (await p.call('merge/gates', code)).gates.map((gate: { code: string }) => gate.code);
  afterEach(() => {
    p.relay.setMode('up');
    p.resetConfig();
  });

  test('with the forge away and nothing remembered, a local accept goes on with a warning', async () => {
    p.configure({ remote: { push_on_accept: true } });
    await p.worked('unasked');
    p.relay.setMode('silent');
    expect(await p.call('merge/gates', 'unasked')).toMatchObject({
      gates: [],
      warnings: [expect.stringContaining('has not said whether it protects main')],
    });
    p.relay.setMode('up');
    await p.call('merge/accept', 'unasked');
    expect(await p.mergesOf(await p.show('unasked'))).toHaveLength(1);
  });

  test("it pushes the reviewed head, checks it on the forge's target, and squashes it there", async () => {
    await p.submitted('plain');
    const { worktree } = await p.show('plain');
    p.git('-C', worktree, 'commit', '--allow-empty', '-m', 'By hand');
    const head = p.git('rev-parse', 'lazy/plain');
    await p.colleaguePushes('main', { upstream: 'theirs\n' });

    p.configure({ automation: { accept_check: 'test ! -e upstream' } });
    expect((await p.refused('merge/accept', 'plain')).code).toBe('check_failed');
    expect((await p.show('plain')).status).toBe('submitted');

    p.configure({ automation: { accept_check: 'test -e upstream && test -e plain-1' } });
    const { task, commit, pending } = await p.call('merge/accept', 'plain', { reason: 'Good.' });
    expect([task.status, pending]).toEqual(['complete', []]);
    expect((await p.origin.requests()).at(-1)).toMatchObject({ state: 'merged', head });
    expect(p.git('rev-parse', 'main')).toBe(commit);
    expect(p.git('log', '-1', '--format=%B')).toMatch(/^Do plain\n[^]*Good\.[^]*\nLazy-Task: /);
  });

  test('a head that someone else has moved is refused, and their commit stays', async () => {
    const task = await p.submitted('moved');
    await p.colleaguePushes('lazy/moved', { extra: 'theirs\n' });
    // Either lazy has taken their commit in by now, or the accept is the first to see it.
    const refusal = await p.refused('merge/accept', 'moved', { head: task.head });
    expect(refusal.code).toMatch(/^(request_)?head_moved$/);
    expect(await p.mergesOf(task)).toEqual([]);
    expect(await p.onForge('show', 'origin/lazy/moved:extra')).toBe('theirs');
  });

  test('CI that is pending or has failed refuses, as read at the accept, until a person waives it', async () => {
    const { head } = await p.submitted('red');
    expect(await gatesOf('red')).toEqual([]);
    await p.origin.setCheck(head, { name: 'unit', state: 'pending' });
    expect((await p.refused('merge/accept', 'red')).code).toBe('ci_pending');
    await p.origin.setCheck(head, { name: 'unit', state: 'failed' });
    await expect.poll(() => gatesOf('red')).toEqual(['ci_failed']);
    expect((await p.refused('merge/accept', 'red')).message).toBe('CI has failed on red: unit.');
    await p.again('red');
    expect((await p.refused('merge/accept', 'red')).message).toContain('no check of its newest');
    expect((await p.lazy('accept', 'red', '--allow-ci-issues')).status).toBe('complete');
  });

  test('a draft and a conflict are holds, and a hold goes when the head moves', async () => {
    await p.worked('draft');
    await p.submit('draft', { draft: true });
    expect((await p.refused('merge/accept', 'draft')).code).toBe('merge_held');
    const held = (kind: string) => ({ status: 'submitted', pullRequest: { hold: { kind } } });
    expect(await p.call('forge/refresh', 'draft')).toMatchObject(held('draft'));

    await p.submitted('clash');
    await p.colleaguePushes('main', { 'clash-1': 'theirs\n' });
    expect((await p.refused('merge/accept', 'clash')).remedy.command).toBe('lazy sync clash');
    expect(await p.show('clash')).toMatchObject(held('conflict'));
    await p.again('clash');
    expect((await p.call('forge/refresh', 'clash')).pullRequest.hold).toBeNull();
  });

  test('a request that was retargeted on the forge is not merged', async () => {
    const { pullRequest } = await p.submitted('aimed');
    await p.colleaguePushes('release', { release: '1\n' }, 'main');
    await p.retargetOnForge(pullRequest.number, 'release');
    expect((await p.refused('merge/accept', 'aimed')).code).toBe('request_retargeted');

    await p.origin.merge(pullRequest.number);
    expect(await p.call('forge/refresh', 'aimed')).toMatchObject({
      status: 'complete',
      target: 'release',
    });
    expect(await p.inbox()).toContain('merged into release, and not into main');
    expect(p.files('main')).not.toContain('aimed-1');
  });

  test('a forge that was never reached hands the task back', async () => {
    await p.submitted('offline');
    p.relay.setMode('down');
    expect((await p.refused('merge/accept', 'offline')).code).toBe('forge_unreachable');
    expect((await p.show('offline')).status).toBe('submitted');
  });

  test('after a lost reply the task stays merging, holds up no local accept, and completes', async () => {
    p.configure({ remote: { push_on_accept: false } });
    const task = await p.submitted('lost');
    await p.worked('local');
    void p.relay.catchMerge('lose_reply');
    expect((await p.refused('merge/accept', 'lost')).code).toBe('merge_unconfirmed');
    expect((await p.call('merge/accept', 'local')).task.status).toBe('complete');
    expect((await p.show('lost')).status).toBe('merging');

    p.relay.setMode('up');
    await p.call('forge/refresh', 'lost');
    await expect.poll(async () => (await p.show('lost')).status).toBe('complete');
    expect(await p.mergesOf(task)).toHaveLength(1);
  });

  test('a protected target takes no local accept, even with the forge away; a parent does', async () => {
    await p.origin.protect('main', { approvals: 1 });
    await p.worked('guarded');
    const before = p.git('rev-parse', 'main');
    // A slow answer is not waited for, but it is remembered.
    await expect.poll(() => gatesOf('guarded')).toEqual(['forge_protected']);
    expect(await p.refused('merge/accept', 'guarded')).toMatchObject({
      code: 'forge_protected',
      remedy: { command: 'lazy submit guarded', action: { method: 'lazy/forge/submit' } },
    });
    p.relay.setMode('down');
    const dryRun = await p.run(['accept', 'guarded', '--dry-run']);
    expect(dryRun).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('forge protects main'),
    });
    expect(p.git('rev-parse', 'main')).toBe(before);

    await p.worked('part', 'guarded');
    expect(await p.call('merge/gates', 'part')).toMatchObject({ gates: [], warnings: [] });
    await p.call('merge/accept', 'part');
  });

  test('a required review leaves the task submitted until it is given', async () => {
    const { pullRequest } = await p.submit('guarded');
    expect((await p.refused('merge/accept', 'guarded')).code).toBe('merge_held');
    const held = { status: 'submitted', pullRequest: { hold: { kind: 'reviews' } } };
    expect(await p.call('forge/refresh', 'guarded')).toMatchObject(held);
    await p.origin.approve(pullRequest.number);
    expect((await p.call('merge/accept', 'guarded')).task).toMatchObject({
      status: 'complete',
      pullRequest: { hold: null },
    });
  });
});
