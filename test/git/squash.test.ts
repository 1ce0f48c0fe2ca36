import { join } from 'node:path';
import { expect, it } from 'vitest';
import { buildReopenCommit, buildSquash } from '../../server/git/squash';
import { project, refusalOf, tripwire, writeScript } from './project';

function setUp() {
  const p = project();
  const base = p.git('rev-parse', 'HEAD');
  const squash = (head: string, onto: string, from = base) =>
    buildSquash(p.repo, { base: from, head, onto, message: '-Do\0 it\x1b[31m\n\nLazy-Task: 1' });
  const built = async (...args: Parameters<typeof squash>) => {
    const result = await squash(...args);
    if (result.kind !== 'built') throw new Error(result.kind);
    return result.commit;
  };
  return { ...p, base, squash, built };
}

it("makes one commit on the target, as the user, with the task's change", async () => {
  const { git, base, built, filesAside, commit } = setUp();
  const head = filesAside({ d: 'd\n' }, filesAside({ c: 'c\n' }));
  expect(git('diff', await built(head, base), head)).toBe('');

  const onto = commit({ b: 'theirs\n' });
  const squash = await built(head, onto);
  expect(git('log', '-1', '--format=%P|%an|%ce|%B', squash)).toBe(
    `${onto}|Test User|user@example.test|-Do it\n\nLazy-Task: 1`,
  );
  expect(git('diff', '--name-only', onto, squash)).toBe('c\nd');
  expect(git('rev-parse', 'HEAD')).toBe(onto);
});

it('takes only what follows the given base, whatever the history says', async () => {
  const { git, built, filesAside, commit } = setUp();
  const parentsWork = filesAside({ parent: 'p\n' });
  const head = filesAside({ c: 'c\n' }, parentsWork);
  const onto = commit({ b: 'theirs\n' });
  expect(git('diff', '--name-only', onto, await built(head, onto, parentsWork))).toBe('c');
});

it('is empty when the target has the change already', async () => {
  const { base, squash, filesAside, commit } = setUp();
  expect(await squash(base, base)).toEqual({ kind: 'empty' });
  expect(await squash(filesAside({ a: 'x\n' }), commit({ a: 'x\n' }))).toEqual({ kind: 'empty' });
});

it("reports a conflict that the task's attributes try to hide or to hand to a driver", async () => {
  const { git, box, squash, filesAside, commit } = setUp();
  const trap = tripwire(box);
  git('config', 'merge.trap.driver', trap.script);
  const head = filesAside({
    a: '1\n',
    b: '1\n',
    '.gitattributes': 'a merge=union\nb merge=trap\n',
  });
  const onto = commit({ a: '2\n', b: '2\n' });
  // The worst case: the user is looking at the task's work in their own checkout.
  git('switch', '--quiet', '--detach', head);
  expect(await squash(head, onto)).toEqual({ kind: 'conflict', files: ['a', 'b'] });
  expect(trap.runs()).toBe('');
});

it('signs when the config says so, and names the cause when it cannot', async () => {
  const { git, folder, base, squash, built, filesAside } = setUp();
  const head = filesAside({ c: 'c\n' });
  const gpg = join(folder, 'gpg');
  git('config', 'commit.gpgSign', 'true');
  git('config', 'gpg.program', gpg);
  writeScript(gpg, `cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo made-up`);
  expect(git('cat-file', 'commit', await built(head, base))).toContain('gpgsig made-up');

  writeScript(gpg, 'exit 2');
  expect(await refusalOf(squash(head, base))).toMatchObject({
    code: 'signing_failed',
    message: expect.stringContaining('gpg failed'),
  });
});

it("reopens with the squash's files and both histories", async () => {
  const { repo, git, built, filesAside, commit } = setUp();
  const acceptedHead = filesAside({ c: 'c\n' });
  const squash = await built(acceptedHead, commit({ b: 'theirs\n' }));
  const reopened = await buildReopenCommit(repo, { acceptedHead, squash });
  expect(git('log', '-1', '--format=%P', reopened)).toBe(`${acceptedHead} ${squash}`);
  expect(git('diff', squash, reopened)).toBe('');
});
