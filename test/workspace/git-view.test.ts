import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { SANDBOX_PATHS } from '../../server/runner/runner';
import { REFRESH_INDEX_COMMAND } from '../../server/workspace/workspace';
import { filesIn, project, type Project } from '../git/project';
import { engine } from '../support/engine';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { CLONES, projectWithLfs } from './clones';
import { projectWithSubmodule, startedTask, taskIn } from './task';

/** Starts a container while the files are being checked out, as a real start does. */
async function inContainer(p: Project, include: string[] = []) {
  const task = taskIn(p);
  const { workspace, base: startPoint } = task;
  const { filled } = await workspace.create({ startPoint, include, progress: () => undefined });
  const worktree = { source: task.path, target: SANDBOX_PATHS.worktree, access: 'read-write' };
  const mounts = [worktree, ...(await workspace.gitMounts())];

  const { docker, baseImage } = engine();
  const owner = statSync(task.path);
  const container = await docker.createContainer({
    Image: baseImage,
    Cmd: ['sleep', '600'],
    User: `${owner.uid}:${owner.gid}`,
    WorkingDir: SANDBOX_PATHS.worktree,
    Env: ['HOME=/tmp', 'GIT_PAGER=cat', 'EMAIL=a@example.test'],
    HostConfig: {
      NetworkMode: 'none',
      CapDrop: ['ALL'],
      Mounts: mounts.map(({ source, target, access }) => ({
        Type: 'bind' as const,
        Source: source,
        Target: target,
        ReadOnly: access === 'read-only',
      })),
    },
  });
  onTestFinished(() => container.remove({ force: true }));
  await Promise.all([container.start(), filled]);

  async function exec(command: readonly string[]) {
    const run = await container.exec({ Cmd: [...command], AttachStdout: true, Tty: true });
    const output = await text(await run.start({ Tty: true }));
    return output.replaceAll('\r', '').trimEnd();
  }
  const refresh = async () => expect(await exec(REFRESH_INDEX_COMMAND)).toBe('');
  await refresh();
  const sh = (script: string) => exec(['sh', '-c', `{ ${script}\n} 2>&1 | cat`]);
  return { ...task, mounts, sh, refresh };
}

async function expectEverydayGit(p: Project) {
  const { sh, workspace, refresh } = await inContainer(p);
  // The touch makes git read every file, instead of trusting the host's index.
  const status = 'git status --porcelain';
  expect(await sh(`${status}; find . -name .git -prune -o -exec touch {} +; ${status}`)).toBe('');
  expect(await sh(`echo x >a; echo c >c; git add c; ${status}`)).toBe(' M a\nA  c');
  expect(await sh('git diff')).toContain('-a\n+x');

  const { commit } = await workspace.commit({ message: 'From the host' });
  await workspace.updateGitView(commit);
  await refresh();
  expect(await sh(`${status}; git log --format=%s main..; git log >/dev/null`)).toBe(
    'From the host',
  );
}

describeIf('engine', "a container's view of git", () => {
  it.each(Object.entries({ plain: project, 'with submodules': projectWithSubmodule, ...CLONES }))(
    'has status, diff, add and log in a repository that is %s',
    (_, make) => expectEverydayGit(make()),
  );

  describeIf('git-lfs', 'with Git LFS', () => {
    it('shows an untouched file as unchanged', () => expectEverydayGit(projectWithLfs()));
  });

  it('sees an edit of the same size made in the second of a commit', async () => {
    const task = await inContainer(project());
    task.write({ a: '1\n' });
    const { commit } = await task.workspace.commit({ message: 'One' });
    task.write({ a: '2\n' });
    await task.workspace.updateGitView(commit);
    await task.refresh();
    expect(await task.sh('git status --porcelain')).toBe(' M a');
  });

  it('can change no ref, setting, hook or stored object', async () => {
    const { sh, commonDir, base, path, mounts } = await inContainer(project());
    const before = filesIn(commonDir);
    const attempts = [
      'git -c user.name=A commit -am x',
      'git checkout --detach',
      'git switch -c other',
      'git -c user.name=A stash',
      'git tag t',
      'git update-ref -d refs/heads/main',
      'git update-ref --no-deref HEAD $(git -c user.name=A commit-tree -m x HEAD^{tree})',
      'git config core.fsmonitor x',
      'mkdir -p $(git rev-parse --git-path hooks)',
      'rm .git',
      'echo x >.git',
      'touch $(cat $(git rev-parse --git-path objects)/info/alternates)/x',
    ];
    const script = attempts.map((step, i) => `(${step}) >/dev/null 2>&1 && echo allowed ${i}`);
    expect(await sh(`echo x >a\n${script.join('\n')}\ngit rev-parse HEAD`)).toBe(base);
    expect(filesIn(commonDir)).toEqual(before);
    expect(statSync(join(path, '.git')).isFile()).toBe(true);
    expect(mounts).toHaveLength(5);
  });

  it("shows neither the real config, nor other tasks, nor the user's own ignored files", async () => {
    const p = project();
    p.git('config', 'http.extraHeader', 'Authorization: made-up-token');
    writeFiles(p.home, { '.config/git/ignore': '*.swp\n' });
    writeFiles(p.root, { 'local [1].env': 'x' });
    await startedTask(p, { code: 'other' });
    const { sh } = await inContainer(p, ['*.env']);
    expect(
      await sh('grep -rl made-up-token /lazy /workspace; git config --list | grep -i token'),
    ).toBe('');
    expect(await sh('touch x.swp; git status --porcelain; ls *.env; git branch')).toBe(
      'local [1].env\n* lazy/one\n  main',
    );
  });
});

it('gives each container a fresh private folder, following no link left in the last', async () => {
  const { workspace, folder, env } = await startedTask();
  const privateFolder = async () =>
    (await workspace.gitMounts()).find(({ access }) => access === 'read-write')!.source;
  const [first, outside] = [await privateFolder(), join(folder, 'outside')];
  writeFiles(outside, { precious: 'p' });
  execFileSync('sh', ['-c', 'rm -r objects && ln -s "$0" objects', outside], { cwd: first, env });
  expect(await privateFolder()).not.toBe(first);
  expect(filesIn(outside)).toEqual({ precious: 'p' });
});
