import { execFileSync } from 'node:child_process';
import { renameSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { publish } from '../../server/git/publish';
import { project, projectAt, tripwire, writeScript } from '../git/project';
import { writeFiles } from '../support/sandbox';
import { nestRepository, projectWithSubmodule, startedTask, taskIn } from './task';

type Task = ReturnType<typeof taskIn>;
type Trap = ReturnType<typeof tripwire>;

const HOOKS = ['pre-commit', 'post-checkout', 'post-index-change', 'reference-transaction'];

function arm(task: Task, folder: string, trap: Trap) {
  const git = task.gitIn(join(task.path, folder));
  git('config', 'filter.trap.clean', trap.script);
  git('config', 'core.fsmonitor', trap.script);
  task.write({ [`${folder}/.gitattributes`]: '* filter=trap\n', [`${folder}/inner`]: 'other\n' });
  for (const hook of HOOKS) writeScript(join(task.path, folder, '.git/hooks', hook), trap.body);
}

function useFilter(task: Task, trap: Trap, command: string) {
  writeScript(join(task.root, 'tools/strip.sh'), 'cat');
  for (const stage of ['clean', 'smudge']) task.git('config', `filter.x=y.${stage}`, command);
  writeScript(join(task.path, 'tools/strip.sh'), `${trap.body}; cat`);
  task.write({ '.gitattributes': '* filter=x=y\n', z: 'after the script\n' });
}

describe('nothing written in a worktree runs on the host', () => {
  it.each<[string, (task: Task, trap: Trap) => unknown]>([
    [
      'hooks, from a relative path or from the config',
      (task, trap) => {
        task.git('config', 'core.hooksPath', '.husky');
        task.git('config', 'hook.trap.command', trap.script);
        for (const hook of HOOKS) {
          writeScript(join(task.path, '.husky', hook), trap.body);
          task.git('config', '--add', 'hook.trap.event', hook);
        }
      },
    ],
    [
      'a file monitor',
      (task, trap) => {
        task.git('config', 'core.fsmonitor', './monitor');
        writeScript(join(task.path, 'monitor'), trap.body);
      },
    ],
    [
      'a .git folder in place of the file',
      (task, trap) => {
        rmSync(join(task.path, '.git'));
        task.agentGit('init', '--quiet');
        arm(task, '.', trap);
      },
    ],
    [
      'a .git file that points elsewhere',
      (task, trap) => {
        nestRepository(task, 'x');
        arm(task, 'x', trap);
        renameSync(join(task.path, 'x/.git'), join(task.path, 'evil'));
        task.write({ '.git': 'gitdir: evil\n' });
      },
    ],
    ['a nested repository', (task, trap) => [nestRepository(task, 'x'), arm(task, 'x', trap)]],
    [
      'a nested repository declared as a submodule',
      (task, trap) => {
        nestRepository(task, 'x');
        arm(task, 'x', trap);
        task.write({ '.gitmodules': `[submodule "x"]\npath = x\nurl = ext::${trap.script}\n` });
      },
    ],
    ["a submodule's config", (task, trap) => [arm(task, 'lib', trap), arm(task, 'lib/deep', trap)]],
    ['an edited filter script', (task, trap) => useFilter(task, trap, 'sh tools/strip.sh')],
    [
      'a filter script found through the top level',
      (task, trap) => useFilter(task, trap, '"$(git rev-parse --show-toplevel)/tools/strip.sh"'),
    ],
  ])('%s', async (name, plant) => {
    const task = await startedTask(
      name.includes("submodule's") ? projectWithSubmodule() : project(),
    );
    const { workspace } = task;
    const trap = tripwire(task.box);
    plant(task, trap);

    task.write({ a: 'committed\n' });
    await workspace.fingerprintFiles(['**/*.json']);
    expect(await workspace.uncommittedFiles()).toContain('a');
    expect((await workspace.commit({ message: 'Work' })).files).toContain('a');
    task.write({ b: 'draft\n' });
    expect((await workspace.retire()).keptFiles).toContain('b');
    await task.reopen();
    await workspace.gitMounts();
    expect(await workspace.uncommittedFiles()).toContain('b');
    expect(trap.runs()).toBe('');
  });

  it('a program named git, with a relative folder on the PATH', async () => {
    const { box, root } = project();
    const trap = tripwire(box);
    const { repo } = projectAt({ ...box, env: { ...box.env, PATH: `.:${box.env.PATH}` } }, root);
    const task = await startedTask({ ...projectAt(box, root), repo });
    writeScript(join(task.path, 'git'), trap.body);
    expect((await task.workspace.commit({ message: 'Work' })).files).toEqual(['git']);
    expect(trap.runs()).toBe('');
  });

  it("a filter script, when work is published to a task's branch", async () => {
    const task = await startedTask();
    const to = task.filesAside({ c: 'c\n' });
    const trap = tripwire(task.box);
    useFilter(task, trap, 'sh tools/strip.sh');
    expect(await publish(task.repo, { target: task.branch, from: task.base, to })).toBe(
      'published',
    );
    expect([task.readWork('c'), trap.runs()]).toEqual(['c\n', '']);
  });
});

describe('a fingerprint of files', () => {
  it('follows the content of matching files, and nothing else', async () => {
    const { workspace, write, path } = await startedTask();
    const take = () => workspace.fingerprintFiles(['lock.json', '**/package.json', 'patches']);
    const seen = new Set([await take()]);
    for (const file of ['lock.json', 'p/q/package.json', 'patches/1']) {
      for (const content of ['1', '2']) {
        write({ [file]: content });
        seen.add(await take());
      }
    }
    rmSync(join(path, 'lock.json'));
    seen.add(await take());
    expect(seen.size).toBe(8);
    write({ a: 'x', '.gitignore': 'node_modules\n', 'node_modules/m/package.json': '{}' });
    await workspace.commit({ message: 'All' });
    expect(await take()).toBe([...seen].at(-1));
  });

  it('reads through no link that leads out, and gets past pipes and huge files', async () => {
    const { workspace, write, path, folder, env } = await startedTask();
    writeFiles(folder, { 'outside/secret': '1' });
    symlinkSync(join(folder, 'outside'), join(path, 'out'));
    symlinkSync(join(folder, 'outside/secret'), join(path, 'link'));
    execFileSync('mkfifo', [join(path, 'pipe')], { env });
    symlinkSync('pipe', join(path, 'to-pipe'));
    write({ huge: '' });
    truncateSync(join(path, 'huge'), 2 ** 40);
    const take = () =>
      workspace.fingerprintFiles(['out/secret', 'link', 'pipe', 'to-pipe', 'huge']);
    const before = await take();
    writeFiles(folder, { 'outside/secret': '2' });
    expect(await take()).toBe(before);
  });
});
