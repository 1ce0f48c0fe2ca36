import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Store } from '../../server/store/store';
import { unique } from '../runner/docker/project';
import { engine } from '../support/engine';
import { project, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { DRIVER } from '../support/store';
import { terminal } from '../support/terminal';

const idsOf = (list: { id: string }[]) => list.map(({ id }) => id);

test('the doctor labels what it says of credentials when no daemon can be asked', async () => {
  const p = project({ env: { OPENAI_API_KEY: 'made-up' } });
  writeFiles(p.box.folder, { 'a-file': '' });
  // A daemon cannot start without its store.
  p.configure({ storage: { external_path: `${p.box.folder}/a-file/store` } });
  const { code, stdout } = await p.run(['doctor']);
  expect(code).toBe(1);
  expect(stdout).toContain('shell env: openai from OPENAI_API_KEY (the daemon could not be asked)');
  expect(stdout).not.toContain('made-up');
});

test("the doctor's last full report outlasts the daemon", async () => {
  const p = project();
  const last = async () => (await (await p.connect()).call('lazy/system/lastDoctor', {})).report;
  expect(await last()).toBeNull();

  const { checks } = await p.lazy('doctor');
  const report = await last();
  expect(report?.checks).toEqual(checks.filter(({ name }) => name !== 'daemon'));
  await p.lazy('daemon', 'restart');
  await p.lazy('daemon', 'health');
  expect(await last()).toEqual(report);

  writeFileSync(p.layout().doctorReport, '{"at":');
  expect(await last()).toBeNull();
});

describe('cleaning up worktrees', () => {
  test('keeps the files of what it removes, and leaves what it cannot keep', async () => {
    const p = project();
    const open = await p.work('open');
    const { worktrees } = p.layout();
    const outside = join(p.box.folder, 'outside');
    writeFiles(outside, { precious: 'mine' });
    writeFiles(worktrees, { 'old notes/deep/notes': 'unsaved', '.DS_Store': '' });
    symlinkSync(outside, join(worktrees, 'old notes', 'way-out'));
    symlinkSync(outside, join(worktrees, 'link'));
    mkdirSync(join(worktrees, 'empty'));
    p.git('clone', '--quiet', p.root, join(worktrees, 'clone'));
    p.git('worktree', 'add', '--quiet', '--detach', join(worktrees, 'by-hand'));
    const before = readdirSync(worktrees);
    const registered = p.git('worktree', 'list');

    const { leftovers } = await p.lazy('doctor', '--clean-worktrees', '--dry-run', '--yes');
    expect(Object.fromEntries(leftovers.map((each) => [each.id, each.staysBecause]))).toEqual({
      'by-hand': expect.stringContaining('did not make'),
      clone: expect.stringContaining('history'),
      link: expect.stringContaining('link'),
      empty: null,
      'old notes': null,
    });
    expect(await p.refusal('doctor', '--clean-worktrees')).toMatchObject({
      code: 'confirmation_needed',
    });
    const client = await p.connect();
    const ids = ['open', 'link', 'clone', '..', '../../outside'];
    const refused = await client.call('lazy/system/cleanUp', { kind: 'worktrees', ids });
    expect([refused.removed, idsOf(refused.left).sort()]).toEqual([[], ids.sort()]);
    expect(readdirSync(worktrees)).toEqual(before);

    const { removed } = await p.lazy('doctor', '--clean-worktrees', '--yes');
    expect(removed).toMatchObject([
      { id: 'empty', keptAt: null },
      { id: 'old notes', keptAt: expect.stringMatching(/^refs\/lazy\//) },
    ]);
    expect(p.git('show', `${removed[1].keptAt}:deep/notes`)).toBe('unsaved');
    expect(readdirSync(worktrees)).toEqual(['.DS_Store', 'by-hand', 'clone', 'link', 'open']);
    expect(textOf(join(outside, 'precious'))).toBe('mine');
    expect(textOf(join(open.worktree, 'c'))).toBe('turn 1\n');
    expect(p.git('worktree', 'list')).toBe(registered);
  });

  test('does not displace the work of an ended task whose folder came back', async () => {
    const p = project();
    const { worktree, id } = await p.work('t');
    writeFiles(worktree, { draft: 'first' });
    await p.lazy('close', 't', '--reason', 'Not now', '--allow-dirty');
    await expect.poll(() => p.lazy('daemon', 'status')).toMatchObject({ runningJobs: 0 });
    writeFiles(worktree, { late: 'second' });

    const { removed } = await p.lazy('doctor', '--clean-worktrees', '--yes');
    expect(p.git('show', `${removed[0].keptAt}:late`)).toBe('second');
    expect(p.git('show', `refs/lazy/tasks/${id}/uncommitted:draft`)).toBe('first');
  });

  test("leaves a task's own clean-up to run, and stands in for one that never will", async () => {
    const p = project();
    const { worktree, id } = await p.work('t');
    writeFiles(worktree, { draft: 'unsaved' });
    const inTheWay = `refs/lazy/tasks/${id}/head/in-the-way`;
    p.git('update-ref', inTheWay, 'main');
    await p.run(['close', 't', '--reason', 'Not now', '--allow-dirty']);
    expect(await p.lazy('doctor', '--clean-worktrees', '--yes')).toMatchObject({
      leftovers: [{ id: 't', staysBecause: expect.stringContaining('still cleaning up') }],
      removed: [],
    });

    await p.lazy('daemon', 'stop');
    const store = Store.open(DRIVER, join(p.layout().folder, 'store.db'));
    for (const job of store.jobs.all()) store.jobs.delete(job.id);
    store.close();
    p.git('update-ref', '-d', inTheWay);
    const { removed } = await p.lazy('doctor', '--clean-worktrees', '--yes');
    expect(p.git('show', `${removed[0].keptAt}:draft`)).toBe('unsaved');
    expect([existsSync(worktree), p.git('branch', '--list', 'lazy/t')]).toEqual([false, '']);
  });

  test('keeps the branch and the edits of a task that the store has lost', async () => {
    const p = project();
    const { worktree, head } = await p.work('t');
    writeFiles(worktree, { c: 'edited' });
    await p.lazy('daemon', 'stop');
    const { folder } = p.layout();
    for (const name of readdirSync(folder))
      if (name.startsWith('store.db')) rmSync(join(folder, name));

    const { removed } = await p.lazy('doctor', '--clean-worktrees', '--yes');
    expect(p.git('show', `${removed[0].keptAt}:c`)).toBe('edited');
    expect(p.git('rev-parse', `${removed[0].keptAt}^`, 'lazy/t')).toBe(`${head}\n${head}`);
    expect(p.git('worktree', 'list')).not.toContain(worktree);
  });

  test('takes one kind at a time, and needs one for a dry run', async () => {
    const p = project();
    expect((await p.run(['doctor', '--clean-images', '--clean-worktrees'])).code).toBe(2);
    expect((await p.run(['doctor', '--dry-run'])).code).toBe(2);
  });
});

describeIf('tmux', 'cleaning up in a terminal', () => {
  test('removes only what was listed when it asked', async () => {
    const p = project();
    await p.lazy('list');
    const { worktrees } = p.layout();
    writeFiles(worktrees, { 'first/file': '' });
    const shell = terminal(p);
    shell.type('lazy doctor --clean-worktrees');
    await shell.shows(/first[^]*Remove 1 worktree\?/);
    writeFiles(worktrees, { 'second/file': '' });
    shell.write('y');
    await shell.shows(/Removed 1 worktree\./);
    expect(existsSync(join(worktrees, 'first'))).toBe(false);
    expect(existsSync(join(worktrees, 'second'))).toBe(true);
  });
});

describeIf('engine', 'cleaning up containers', () => {
  test("spares every container of a live task, and other projects'", async () => {
    const p = project({ runner: 'docker' });
    const { docker, image } = engine();
    const [live, { id }] = [await p.work('t'), p.layout()];
    async function make(Labels: Record<string, string>) {
      const container = await docker.createContainer({ Image: image, Cmd: ['true'], Labels });
      onTestFinished(() => container.remove({ force: true }).catch(() => undefined));
      return container.id;
    }
    const sidecar = await make({ 'lazy.project': id, 'lazy.task': live.id });
    const foreign = await make({ 'lazy.project': unique(), 'lazy.task': 'gone' });
    const taskless = await make({ 'lazy.project': id });
    const spared = await p.containers();
    const orphan = await make({ 'lazy.project': id, 'lazy.task': 'gone' });

    const { leftovers, removed } = await p.lazy('doctor', '--clean-containers', '--yes');
    expect(idsOf(leftovers).sort()).toEqual([orphan, taskless].sort());
    expect(idsOf(removed)).toEqual([orphan]);
    const named = { kind: 'containers' as const, ids: [sidecar, foreign, taskless] };
    expect((await (await p.connect()).call('lazy/system/cleanUp', named)).removed).toEqual([]);
    expect((await p.containers()).sort()).toEqual(spared.sort());
    expect(spared).toHaveLength(3);
  });
});
