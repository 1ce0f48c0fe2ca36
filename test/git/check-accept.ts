import { execFileSync } from 'node:child_process';
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { publish } from '../../server/git/publish';
import { buildSquash } from '../../server/git/squash';
import { gitSandbox, projectAt, refusalOf } from './project';

/**
 * One state of a user's repository, as shell scripts. It starts with the committed files `a`, `b`
 * and `d/e`. Unless a case says otherwise, the task changes `a` and adds `c` and `d/n/f`.
 */
export interface Case {
  /** Options for `git init`. */
  init?: string;
  /** Runs before the first commit. */
  base?: string;
  /** Runs in the task's worktree. What it leaves there is committed. */
  task?: string;
  /** Runs in the project's root, just before the accept. `$BASE` and `$TASK` name those commits. */
  user?: string;
  target?: string;
  /** The checkout that should get the files, relative to the root. Null for none. */
  checkout?: string | null;
  /** The refusal's code, then its files. Without this, the work has to land. */
  refused?: [code: string, ...files: string[]];
  /** Part of the refusal's message or remedy. */
  says?: string;
  /** `git status` after landing, where it should differ from what it was. */
  status?: string;
  /** Has to succeed afterwards. */
  after?: string;
}

const TASK = 'echo task >a; echo c >c; mkdir d/n; echo f >d/n/f';
const PRELUDE = `set -e
commit() { git add -A; git commit -q --no-gpg-sign -m Change; }
ignore() { echo "$1" >>.git/info/exclude; }
attributes() { echo "$1" >>.git/info/attributes; }
fails() { if "$@"; then return 1; fi; }
holds() { test "$(cat "$1")" = "$(printf "$2")"; }
`;

/** A test for each case, under its name. */
export function checkEach(cases: Record<string, Case>) {
  it.each(Object.entries(cases))('%s', (_, scene) => checkAccept(scene));
}

/** Squashes and publishes, and checks that it landed or was refused, and that nothing was lost. */
async function checkAccept(scene: Case) {
  const { init = '', base = '', task = TASK, user = '', target = 'main', checkout = '.' } = scene;
  const box = gitSandbox();
  const root = join(box.folder, 'project');
  // Looking at the checkout must not refresh its index.
  const variables = { ...box.env, GIT_OPTIONAL_LOCKS: '0' };
  const sh = (script: string, cwd = root) =>
    execFileSync('sh', ['-c', PRELUDE + script], { cwd, env: variables, stdio: 'pipe' })
      .toString('latin1')
      .trimEnd();

  mkdirSync(root);
  const [BASE, TASK_HEAD] = sh(`git init -q -b main ${init}
    echo a >a; echo b >b; mkdir d; echo e >d/e; ${base}
    commit; git worktree add -q --detach ../task; cd ../task; ${task}
    git add -A --force; git commit -q --no-gpg-sign -m Task; git update-ref refs/lazy/task HEAD
    cd ../project; git worktree remove --force --force ../task; git rev-parse HEAD refs/lazy/task`)
    .split('\n')
    .slice(-2);
  Object.assign(variables, { BASE, TASK: TASK_HEAD });
  const { repo, commonDir } = projectAt(box, root);
  sh(user);

  const place = join(root, checkout ?? '.');
  const state = () => ({
    files: snapshot(box.folder),
    index: sh('git ls-files --stage -v', place),
    refs: sh('git for-each-ref'),
    status: sh('git status --porcelain --ignored -uall 2>&1 || true', place),
    leftovers: leftoversIn(commonDir),
  });
  const before = state();
  const from = (await repo.branchTip(target))!;
  async function accept() {
    const request = { base: BASE, head: TASK_HEAD, onto: from, message: 'Land' };
    const squash = await buildSquash(repo, request);
    if (squash.kind !== 'built') return squash;
    return { ...squash, kind: await publish(repo, { target, from, to: squash.commit }) };
  }

  if (scene.refused?.[0] === 'conflict') {
    expect(await accept()).toEqual({ kind: 'conflict', files: scene.refused.slice(1) });
    expect(state()).toEqual(before);
  } else if (scene.refused !== undefined) {
    const [code, ...files] = scene.refused;
    const problem = await refusalOf(accept());
    expect(problem).toMatchObject({ code, remedy: files.length > 0 ? { files } : {} });
    if (code === 'checkout_dirty') expect(problem.message).toContain(place);
    expect(JSON.stringify(problem)).toContain(scene.says ?? code);
    expect(state()).toEqual(before);
  } else {
    const tip = `refs/heads/${target}`;
    const outcome = await accept();
    expect(outcome).toEqual({ kind: 'published', commit: sh(`git rev-parse ${tip}`) });
    const raw = (range: string) => sh(`git --no-replace-objects diff-tree -r -z ${range} --`);
    // Where the target has not moved, what lands is the task's change to the letter.
    if (from === BASE) expect(raw(`${from} ${tip}`)).toBe(raw('$BASE $TASK'));
    expect(sh(`git cat-file commit ${tip}`)).toContain(`parent ${from}\nauthor`);

    const touched = raw(`--name-only ${from} ${tip}`).split('\0');
    const landed = checkout === null ? [] : touched.map((path) => join(place, path));
    const others = (files: object) => Object.entries(files).filter(([at]) => !landed.includes(at));
    const after = state();
    expect(others(after.files)).toEqual(others(before.files));
    expect(after.status).toBe(scene.status ?? before.status);
    expect(after.leftovers).toEqual(before.leftovers);
    // By content, since the checkout's own index could vouch for a file that was never written.
    const differing = sh(
      `export GIT_INDEX_FILE=$HOME/index GIT_NO_REPLACE_OBJECTS=1
      git -c core.hooksPath=/dev/null read-tree ${tip}
      git -c core.hooksPath=/dev/null diff --name-only -z --ignore-submodules --diff-filter=d --`,
      place,
    );
    const stale = differing
      .split('\0')
      .filter((path) => path && landed.includes(join(place, path)));
    expect(stale).toEqual([]);
  }
  sh(scene.after ?? '');
}

/** Every file and link outside git dirs and the home, with its mode and bytes. */
function snapshot(folder: string): Record<string, string> {
  const found: Record<string, string> = {};
  for (const name of readdirSync(Buffer.from(folder, 'latin1'), { encoding: 'latin1' })) {
    if (name.endsWith('.git') || name === 'home') continue;
    const path = join(folder, name);
    const onDisk = Buffer.from(path, 'latin1');
    const entry = lstatSync(onDisk);
    if (entry.isDirectory()) Object.assign(found, snapshot(path));
    else if (entry.isSymbolicLink()) found[path] = `link to ${readlinkSync(onDisk)}`;
    else found[path] = `${entry.mode} ${entry.isFile() ? readFileSync(onDisk, 'latin1') : ''}`;
  }
  return found;
}

function leftoversIn(commonDir: string) {
  const names = readdirSync(commonDir, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => /lazy-(?!neutral|empty)|\.lock/.test(name)).sort();
}
