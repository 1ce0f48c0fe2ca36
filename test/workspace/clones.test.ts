import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { changedFiles } from '../../server/git/diff';
import { filesIn, refusalOf } from '../git/project';
import { describeIf } from '../support/requirements';
import { CLONES, projectWithLfs } from './clones';
import { startedTask, taskIn } from './task';

it.each(Object.entries(CLONES))('works to the end in a repository that is %s', async (_, make) => {
  const task = await startedTask(make());
  expect(filesIn(task.path)).toEqual(filesIn(task.root));
  expect(task.agentGit('status', '--porcelain')).toBe('');
  task.write({ a: 'task\n', 'new/n': 'n\n' });
  const { commit, files } = await task.workspace.commit({ message: 'Work' });
  expect(files).toEqual(['a', 'new/n']);
  expect(await changedFiles(task.repo, task.base, commit)).toHaveLength(2);

  task.write({ 'drafts/d': 'd\n' });
  task.git('commit', '--quiet', '--allow-empty', '-m', 'Upstream');
  await task.accept();
  expect(task.read('a')).toBe('task\n');
  expect(task.git('ls-tree', '-r', '--name-only', 'main')).toBe('a\nb\nfar/f\nnew/n');
  expect(task.git('status', '--porcelain')).toBe('');
  await task.reopen();
  expect(await task.workspace.uncommittedFiles()).toEqual(['drafts/d']);
});

it('downloads what a blobless clone lacks, and says so when it cannot', async () => {
  const online = taskIn(CLONES.blobless());
  await online.create({ startPoint: online.git('rev-parse', 'origin/other') });
  expect(online.readWork('unseen')).toBe('u\n');

  const offline = taskIn(CLONES.blobless());
  rmSync(join(offline.folder, 'origin'), { recursive: true });
  const start = offline.create({ startPoint: offline.git('rev-parse', 'origin/other') });
  expect((await refusalOf(start)).code).toBe('partial_clone_incomplete');
});

describeIf('git-lfs', 'a repository with Git LFS', () => {
  it("stores whole files as pointers, even where the project's copy is smaller", async () => {
    const task = await startedTask(projectWithLfs());
    expect(task.readWork('x.bin')).toBe('small\n');
    expect(await task.workspace.uncommittedFiles()).toEqual([]);
    const large = 'large\n'.repeat(50_000);
    task.write({ 'x.bin': large });
    const { commit } = await task.workspace.commit({ message: 'Grow' });
    expect(task.git('show', `${commit}:x.bin`)).toContain(`size ${large.length}`);

    task.write({ 'draft.bin': 'draft\n' });
    await task.accept();
    expect(task.read('x.bin')).toBe(large);
    expect(task.git('status', '--porcelain')).toBe('');
    await task.reopen();
    expect(task.readWork('draft.bin')).toBe('draft\n');
  });

  it('is refused when an object is neither here nor on a remote', async () => {
    const task = taskIn(projectWithLfs());
    rmSync(join(task.commonDir, 'lfs/objects'), { recursive: true });
    expect(await refusalOf(task.create())).toMatchObject({
      code: 'filter_failed',
      message: expect.stringContaining('x.bin'),
    });
    await task.workspace.discard();
    expect(existsSync(task.path)).toBe(false);
  });
});
