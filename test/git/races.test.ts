import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { publish } from '../../server/git/publish';
import { writeFiles } from '../support/sandbox';
import { filesIn, project, refusalOf } from './project';

const TASK = { a: 'task\n', c: 'c\n', z: 'z\n' };

function setUp() {
  const p = project();
  const intent = { target: 'main', from: p.git('rev-parse', 'main'), to: p.filesAside(TASK) };

  /** Has the user run `script` in the checkout, the first time that git writes `file` there. */
  function whileWriting(file: string, script: string) {
    const once = join(p.folder, 'once');
    const asUser = `env -i PATH="$PATH" HOME="$HOME" sh -c '${script}' </dev/null >&2`;
    writeFiles(p.root, { '.git/info/attributes': `${file} filter=x\n` });
    p.git('config', 'filter.x.smudge', `if mkdir '${once}'; then ${asUser}; fi; cat`);
    return { hasBegun: () => existsSync(once) };
  }
  const inBackground = (...args: string[]) =>
    new Promise((done) => execFile('git', args, { cwd: p.root, env: p.env }, done));
  return { ...p, intent, whileWriting, inBackground };
}

it.each(['commit -am Mine', 'stash', 'reset --hard', 'add --all'])(
  'keeps the user from running git %s on half-written files',
  async (command) => {
    const { repo, root, git, intent, whileWriting } = setUp();
    writeFiles(root, { b: 'mine\n' });
    whileWriting('c', `git ${command}`);
    expect(await publish(repo, intent)).toBe('published');
    expect(filesIn(root)).toEqual({ ...TASK, b: 'mine\n' });
    expect([git('rev-parse', 'HEAD'), git('status', '-s')]).toEqual([intent.to, ' M b']);
  },
);

it('takes its files back when the user leaves the target meanwhile', async () => {
  const { repo, root, git, intent, whileWriting } = setUp();
  git('branch', 'other');
  whileWriting('c', 'git symbolic-ref HEAD refs/heads/other');
  expect(await publish(repo, intent)).toBe('target_moved');
  expect([filesIn(root), git('status', '-s')]).toEqual([{ a: 'a\n', b: 'b\n' }, '']);
  expect(await publish(repo, intent)).toBe('published');
  expect(git('rev-parse', 'main', 'HEAD')).toBe(`${intent.to}\n${intent.from}`);
});

it('keeps what the user saves into a new file before the branch turns out to be locked', async () => {
  const { repo, root, intent, whileWriting } = setUp();
  whileWriting('z', 'echo mine >>c; : >.git/refs/heads/main.lock');
  const problem = await refusalOf(publish(repo, intent));
  expect(problem).toMatchObject({ code: 'checkout_edited', remedy: { files: ['c'] } });
  expect(filesIn(root)).toEqual({ a: 'a\n', b: 'b\n', c: 'c\nmine\n' });
});

it('waits for a switch to the target that is under way', async () => {
  const { repo, root, git, intent, whileWriting, inBackground } = setUp();
  git('switch', '--quiet', '--create', 'other');
  git('rm', '--quiet', 'b');
  git('commit', '--quiet', '--message', 'Remove b');
  const { hasBegun } = whileWriting('b', 'sleep 0.3');
  const switching = inBackground('switch', 'main');
  await expect.poll(hasBegun).toBe(true);

  expect(await publish(repo, intent)).toBe('published');
  expect(await switching).toBeNull();
  expect([filesIn(root), git('status', '-sb')]).toEqual([{ ...TASK, b: 'b\n' }, '## main']);
});

it('lets a commit that began first have the branch', async () => {
  const { repo, root, git, intent, inBackground } = setUp();
  writeFiles(root, { b: 'mine\n' });
  git('config', 'core.editor', 'sleep 0.3; echo Mine >');
  const committing = inBackground('commit', '--all');
  await expect
    .poll(
      () => git('log', '-1', '--format=%s') === 'Mine' || existsSync(join(root, '.git/index.lock')),
    )
    .toBe(true);

  expect(await publish(repo, intent)).toBe('target_moved');
  expect(await committing).toBeNull();
  expect([git('log', '--format=%s'), git('status', '-s')]).toEqual(['Mine\nFirst commit', '']);
});
