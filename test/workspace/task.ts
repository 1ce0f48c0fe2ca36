import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { publish } from '../../server/git/publish';
import { buildSquash } from '../../server/git/squash';
import { Workspace } from '../../server/workspace/workspace';
import type { TaskId } from '../../shared/ids';
import type { ProgressEvent } from '../../shared/progress';
import { project, type Project } from '../git/project';
import { writeFiles } from '../support/sandbox';

/** A task's workspace that has not been created yet. */
export function taskIn(p: Project, { code = 'one', target = 'main' } = {}) {
  const path = join(p.home, 'worktrees', code);
  const stateDir = join(p.home, 'state', code);
  const branch = `lazy/${code}`;
  const workspace = new Workspace(p.repo, { task: code as TaskId, branch, path, stateDir });
  const base = p.git('rev-parse', target);
  const notices: string[] = [];
  const progress = (event: ProgressEvent) => notices.push(event.message);

  async function create({ startPoint = base as string | null, include = [] as string[] } = {}) {
    await (
      await workspace.create({ startPoint, include, progress })
    ).filled;
  }

  async function accept() {
    const [head, onto] = [(await workspace.head())!, p.git('rev-parse', target)];
    const squash = await buildSquash(p.repo, { base, head, onto, message: `Accept ${code}` });
    if (squash.kind !== 'built') throw new Error(squash.kind);
    await publish(p.repo, { target, from: onto, to: squash.commit });
    await workspace.retire();
  }

  return {
    ...p,
    workspace,
    path,
    stateDir,
    branch,
    base,
    notices,
    create,
    accept,
    reopen: () => create({ startPoint: null }),
    /** Git as an agent on the host would run it. */
    agentGit: p.gitIn(path),
    write: (files: Record<string, string | Buffer>) => writeFiles(path, files),
    readWork: (file: string) => readFileSync(join(path, file), 'utf8'),
  };
}

export async function startedTask(p: Project = project(), options?: Parameters<typeof taskIn>[1]) {
  const task = taskIn(p, options);
  await task.create();
  return task;
}

/** `lib` is pinned one commit behind the project's own copy, and has a submodule `deep`. */
export function projectWithSubmodule() {
  const p = project();
  const allow = ['-c', 'protocol.file.allow=always', 'submodule', '--quiet'];
  const deep = p.repository({ name: 'deep', files: { d: 'deep\n' } });
  const lib = p.repository({ name: 'lib', files: { l: 'pinned\n' } });
  lib.git(...allow, 'add', deep.root, 'deep');
  lib.git('commit', '--quiet', '-m', 'Add deep');
  p.git(...allow, 'add', lib.root, 'lib');
  p.git(...allow, 'update', '--init', '--recursive');
  p.git('commit', '--quiet', '-m', 'Add lib');
  writeFiles(p.root, { 'lib/l': 'newer\n' });
  p.gitIn(join(p.root, 'lib'))('commit', '--quiet', '-am', 'Move on');
  return { ...p, pinned: lib.git('rev-parse', 'HEAD') };
}

export function nestRepository(task: ReturnType<typeof taskIn>, folder: string) {
  task.write({ [`${folder}/inner`]: 'inner\n' });
  const git = task.gitIn(join(task.path, folder));
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '-m', 'Nested work');
  return git;
}
