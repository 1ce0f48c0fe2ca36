import { expect, onTestFinished, test, vi } from 'vitest';
import { branchTips } from '../../server/git/branch-tips';
import { Git } from '../../server/git/run-git';
import { countBehind } from '../../server/merge/sync/behind';
import { project } from '../git/project';

const LOST = 'f'.repeat(40);

function gitRuns() {
  const spy = vi.spyOn(Git.prototype, 'run');
  onTestFinished(() => spy.mockRestore());
  return spy;
}

test('a move of the target is counted once for all of its tasks, and a rewrite for each', async () => {
  const p = project();
  const bases = ['1', '2', '3'].map((text) => p.commit({ a: text }));
  const tasks = bases.map((base) => ({ base, head: p.filesAside({ own: 'x' }, base) }));
  tasks.push({ base: LOST, head: LOST });
  // This one has merged some of the target by hand.
  const merged = { base: bases[0], head: tasks[1].head };
  const count = (tip: string, earlier: string | null, some = tasks) =>
    Promise.all(some.map((task) => countBehind(p.repo, task, { tip, earlier })));

  const first = p.commit({ a: '4' });
  expect(await count(first, null, [...tasks, merged])).toEqual([3, 2, 1, null, 2]);
  p.commit({ a: '5' });
  const second = p.commit({ a: '6' });
  const runs = gitRuns();
  expect(await count(second, first)).toEqual([5, 4, 3, null]);
  expect(runs).toHaveBeenCalledTimes(1);
  expect(await count(second, first, [merged])).toEqual([4]);

  const rewritten = p.filesAside({ b: '1' }, bases[1]);
  expect(await count(rewritten, second)).toEqual([2, 1, 1, null]);
  // The target takes back the base that it had dropped.
  const rejoined = p.git(
    'commit-tree',
    '-p',
    rewritten,
    '-p',
    bases[2],
    '-m',
    'Join',
    'HEAD^{tree}',
  );
  expect(await count(rejoined, rewritten)).toEqual([4, 3, 2, null]);
});

test('loose branches are read without git, and packed ones with one run of it', async () => {
  const p = project();
  const [old, moved] = [p.commit({ a: '1' }), p.commit({ a: '2' })];
  for (const name of ['a', 'b', 'c', 'unasked']) p.git('branch', `lazy/${name}`, old);
  p.git('pack-refs', '--all');
  p.git('branch', '--force', 'lazy/c', moved);
  await p.repo.git();

  const runs = gitRuns();
  expect(await branchTips(p.repo, ['lazy/c'])).toEqual(new Map([['lazy/c', moved]]));
  expect(runs).not.toHaveBeenCalled();
  const tips = await branchTips(p.repo, ['lazy/a', 'lazy/b', 'lazy/c', 'lazy/gone']);
  expect(Object.fromEntries(tips)).toEqual({ 'lazy/a': old, 'lazy/b': old, 'lazy/c': moved });
  expect(runs).toHaveBeenCalledTimes(1);
});
