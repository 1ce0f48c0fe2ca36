import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeForge } from '../../support/forges/describe-forge';
import { writeFiles } from '../../support/sandbox-folder';
import { suiteSite } from './site';

const kind = 'gitea';

describeForge(kind, 'what others do on the forge', () => {
  const p = suiteSite(kind);
  async function merged({ code, pullRequest }: { code: string; pullRequest: { number: number } }) {
    await p.origin.merge(pullRequest.number);
    return p.call('forge/refresh', code);
  }
  const pendingOf = async (code: string) => (await p.call('followThrough/list', code)).steps;

  test('a close puts the task back, with a message and all its work; a reopening is found too', async () => {
    const { pullRequest, head } = await p.submitted('closed');
    await p.origin.close(pullRequest.number);
    const back = { status: 'blocked', head, pullRequest: { state: 'closed' } };
    expect(await p.call('forge/refresh', 'closed')).toMatchObject(back);
    expect(existsSync((await p.show('closed')).worktree)).toBe(true);
    expect(await p.inbox()).toContain('The request of closed was closed');

    await p.origin.reopen(pullRequest.number);
    expect((await p.call('forge/refresh', 'closed')).status).toBe('submitted');
  });

  test('a merge during a turn ends it, and what it had beyond the merge is kept', async () => {
    const task = await p.submitted('busy');
    await p.call('turns/unblock', 'busy', { message: 'Now linger.' });
    await expect.poll(() => existsSync(p.homeFile(task, 'lingering'))).toBe(true);
    const tip = p.git('rev-parse', 'lazy/busy');

    expect(await merged(task)).toMatchObject({ status: 'complete', head: task.head });
    expect(p.files('main').filter((name) => name.startsWith('busy'))).toEqual(['busy-1']);
    const kept = `refs/lazy/tasks/${task.id}/uncommitted`;
    expect(await p.inbox()).toContain(`git log ${task.head}..${tip}`);
    expect(await p.inbox()).toContain(`git show ${kept}`);
    expect(p.files(kept)).toEqual(expect.arrayContaining(['busy-2', 'draft']));

    await p.call('tasks/reopen', 'busy');
    expect((await p.show('busy')).status).toBe('blocked');
  });

  test('a task that was closed too late is complete', async () => {
    const { pullRequest } = await p.submitted('late');
    await p.origin.merge(pullRequest.number);
    await p.call('tasks/close', 'late');
    await p.followedThrough('late');
    expect(p.files('main')).toContain('late-1');
  });

  test("a stacked request's merge reaches its parent, and the tasks that wait there", async () => {
    await p.submitted('lower');
    const upper = await p.submitted('upper', 'lower');
    await p.send('tasks/create', {
      code: 'next',
      goal: 'Do next',
      parent: 'lower',
      after: 'upper',
    });
    expect((await merged(upper)).status).toBe('complete');
    await p.followedThrough('upper');
    expect(await p.changed('lower')).toEqual(['lower-1', 'upper-1']);
    expect(p.files((await p.rested('next')).head)).toContain('upper-1');
    await p.call('merge/accept', 'lower');
    expect(p.files('main')).toEqual(expect.arrayContaining(['lower-1', 'upper-1']));
  });

  test("a file of the user's that is in the way is left alone until they move it", async () => {
    const task = await p.submitted('inway');
    writeFiles(p.root, { 'inway-1': 'mine\n' });
    expect((await merged(task)).status).toBe('complete');
    expect(readFileSync(join(p.root, 'inway-1'), 'utf8')).toBe('mine\n');
    expect(await pendingOf('inway')).toMatchObject([
      { problem: { remedy: { files: ['inway-1'] } } },
    ]);

    rmSync(join(p.root, 'inway-1'));
    await p.call('followThrough/retry', 'inway');
    await p.followedThrough('inway');
    expect(readFileSync(join(p.root, 'inway-1'), 'utf8')).toBe('inway 1\n');
  });

  test('local commits keep the target where it is, and children and dependents still get the work', async () => {
    const task = await p.submitted('first');
    await p.worked('child', 'first');
    await p.send('tasks/create', { code: 'second', goal: 'Do second', after: 'first' });
    p.git('commit', '--allow-empty', '-m', 'Mine');
    const mine = p.git('rev-parse', 'main');

    expect((await merged(task)).status).toBe('complete');
    expect(p.git('rev-parse', 'main')).toBe(mine);
    expect(await pendingOf('first')).toMatchObject([{ problem: { code: 'target_diverged' } }]);
    for (const code of ['child', 'second']) {
      await p.rested(code);
      await p.call('sync/run', code);
      const { target, head } = await p.rested(code);
      expect([target, await p.changed(code)]).toEqual(['main', [`${code}-1`]]);
      expect(p.files(head)).toContain('first-1');
    }

    p.git('rebase', '--quiet', 'origin/main');
    await p.call('followThrough/retry', 'first');
    await p.followedThrough('first');
  });
});
