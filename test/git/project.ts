import { chmodSync, existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { expect } from 'vitest';
import { Repository } from '../../server/git/repository';
import { Refusal } from '../../shared/refusal';
import { sandbox, writeFiles } from '../support/sandbox';

export type Sandbox = ReturnType<typeof sandbox>;
type Options = Parameters<Sandbox['repository']>[0];

/** A sandbox whose git is the one in LAZY_TEST_GIT_DIR, if that is set, to try another version. */
export function gitSandbox() {
  const box = sandbox();
  const other = process.env.LAZY_TEST_GIT_DIR;
  if (other) box.env.PATH = other + delimiter + box.env.PATH;
  return box;
}

export function project(options: Options = {}, box = gitSandbox()) {
  const { root, commit } = box.repository(options);
  return { ...projectAt(box, root), commit };
}

export function projectAt(box: Sandbox, root: string) {
  const git = box.gitIn(root);
  const commonDir = realpathSync(resolve(root, git('rev-parse', '--git-common-dir')));
  let branches = 0;

  /** Commits on top of `start` without touching the checkout. */
  function commitAside(change: (folder: string) => void, start = 'HEAD') {
    const folder = join(box.folder, `aside-${(branches += 1)}`);
    git('worktree', 'add', '--quiet', '--detach', folder, start);
    change(folder);
    const aside = box.gitIn(folder);
    aside('add', '--all', '--force');
    aside('commit', '--quiet', '--no-gpg-sign', '--message', `Aside ${branches}`);
    const id = aside('rev-parse', 'HEAD');
    git('worktree', 'remove', '--force', '--force', folder);
    return id;
  }

  return {
    ...box,
    box,
    root,
    commonDir,
    git,
    repo: new Repository({ root, commonDir, env: box.env }),
    commitAside,
    filesAside: (files: Record<string, string | Buffer>, start?: string) =>
      commitAside((folder) => writeFiles(folder, files), start),
    read: (path: string) => readFileSync(resolve(root, path), 'utf8'),
  };
}

export type Project = ReturnType<typeof projectAt>;

export function writeScript(path: string, body: string) {
  writeFiles(dirname(path), { [path.slice(dirname(path).length + 1)]: `#!/bin/sh\n${body}\n` });
  chmodSync(path, 0o755);
  return path;
}

/** A script that leaves a file behind if anything runs it. */
export function tripwire(box: Sandbox) {
  const evidence = join(box.folder, 'tripped');
  const body = `echo "$0 $*" >> '${evidence}'`;
  return {
    body,
    script: writeScript(join(box.folder, 'tripwire.sh'), body),
    runs: () => (existsSync(evidence) ? readFileSync(evidence, 'utf8') : ''),
  };
}

/** Every file outside `.git`, with its content. */
export function filesIn(root: string, folder = ''): Record<string, string> {
  const files: Record<string, string> = {};
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.name === '.git') continue;
    if (entry.isDirectory()) Object.assign(files, filesIn(root, path));
    else files[path] = entry.isFile() ? readFileSync(join(root, path), 'latin1') : '(not a file)';
  }
  return files;
}

export async function refusalOf(operation: Promise<unknown>) {
  const error = await operation.then(
    (value) => new Error(`Expected a refusal, and got ${JSON.stringify(value)}`),
    (thrown: unknown) => thrown,
  );
  if (!(error instanceof Refusal)) throw error;
  expect(error.remedy.next).not.toBe('');
  return error.toProblem();
}
