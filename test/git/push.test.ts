import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { publish } from '../../server/git/publish';
import { pushBranch, type PushRequest } from '../../server/git/push';
import { buildSquash } from '../../server/git/squash';
import { isRunning, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { project, projectAt, refusalOf, tripwire, writeScript } from './project';
import type { Project } from './project';

function push({ repo }: Project, changes: Partial<PushRequest> = {}) {
  const { signal } = new AbortController();
  return pushBranch(repo, { remote: 'origin', branch: 'main', signal, ...changes });
}

/** A project that is one commit ahead of its remote. */
function setUp() {
  const p = project();
  function bare(name: string) {
    const path = join(p.folder, name);
    p.git('clone', '--quiet', '--bare', '--no-local', '.', path);
    const refs = () => p.gitIn(path)('for-each-ref', '--format=%(refname) %(objectname)');
    return { path, url: `file://${path}`, refs, git: p.gitIn(path) };
  }
  const [origin, spare] = [bare('origin.git'), bare('spare.git')];
  p.git('remote', 'add', 'origin', origin.url);
  p.git('fetch', '--quiet', 'origin');
  return { ...p, origin, spare, tip: p.commit({ c: 'c\n' }) };
}

it('sends the branch and nothing else, whatever the settings ask for, and runs no hook', async () => {
  const p = setUp();
  const trap = tripwire(p.box);
  p.origin.git('branch', 'only-there');
  const theirs = p.origin.refs().split('\n')[1];
  p.git('branch', 'private');
  p.git('tag', '--annotate', '--message', 'Named like the branch', 'main', 'HEAD~');
  p.git('config', 'push.default', 'matching');
  p.git('config', 'push.followTags', 'true');
  p.git('config', 'push.recurseSubmodules', 'only');
  p.git('config', 'remote.origin.mirror', 'true');
  p.git('config', 'remote.origin.push', '+refs/heads/*:refs/heads/elsewhere/*');
  writeScript(join(p.commonDir, 'hooks/pre-push'), trap.body);

  await push(p);
  await push(p);
  expect(p.origin.refs()).toBe(`refs/heads/main ${p.tip}\n${theirs}`);
  expect(p.git('rev-parse', 'origin/main')).toBe(p.tip);
  expect(trap.runs()).toBe('');
});

it('goes where pushurl says', async () => {
  const p = setUp();
  const before = p.origin.refs();
  p.git('config', 'remote.origin.pushurl', p.spare.url);
  await push(p);
  expect([p.origin.refs(), p.spare.refs()]).toEqual([before, `refs/heads/main ${p.tip}`]);
});

it('keeps what lands during a push to a remote that is fetched as a mirror', async () => {
  const p = setUp();
  const later = p.filesAside({ later: 'l\n' });
  p.git('config', 'remote.origin.fetch', '+refs/*:refs/*');
  const lands = `git --git-dir '${p.commonDir}' update-ref refs/heads/main ${later}`;
  p.git('config', 'remote.origin.receivepack', `${lands}; git receive-pack`);
  await push(p);
  expect([p.origin.git('rev-parse', 'main'), p.git('rev-parse', 'main')]).toEqual([p.tip, later]);
});

it('never forces, and is content when the remote has built on the commit', async () => {
  const p = setUp();
  const theirs = p.filesAside({ theirs: 't\n' }, 'HEAD~');
  p.git('push', '--quiet', 'origin', `${theirs}:refs/heads/main`);
  p.git('config', 'remote.origin.push', '+refs/heads/main:refs/heads/main');
  const { code, remedy } = await refusalOf(push(p));
  expect([code, p.origin.git('rev-parse', 'main')]).toEqual(['push_behind', theirs]);

  p.git(...remedy.command!.split(' ').slice(1), '--no-edit');
  await push(p);
  expect(p.origin.git('rev-parse', 'main')).toBe(p.git('rev-parse', 'main'));

  const newer = p.filesAside({ newer: 'n\n' });
  p.git('push', '--quiet', 'origin', `${newer}:refs/heads/main`);
  await push(p);
  expect(p.origin.git('rev-parse', 'main')).toBe(newer);
});

it("passes on the remote's reason, and names a remote or a branch that is not there", async () => {
  const p = setUp();
  writeScript(join(p.origin.path, 'hooks/pre-receive'), 'echo main is protected; exit 1');
  expect(await refusalOf(push(p))).toMatchObject({
    code: 'push_rejected',
    message:
      'Could not push main to origin: remote: main is protected; [remote rejected] (pre-receive hook declined).',
  });
  expect((await refusalOf(push(p, { remote: 'nowhere' }))).code).toBe('unknown_remote');
  expect((await refusalOf(push(p, { branch: 'gone' }))).message).toContain('no longer exists');

  rmSync(p.origin.path, { recursive: true });
  expect(await refusalOf(push(p))).toMatchObject({
    code: 'push_failed',
    message: expect.stringContaining('does not appear to be a git repository'),
  });
});

it('gives up on a silent remote, or when told to, and leaves no process behind', async () => {
  const p = setUp();
  const pidFile = join(p.folder, 'pid');
  p.git('config', 'remote.origin.receivepack', `echo $$ >'${pidFile}'; exec sleep 600 #`);
  expect((await refusalOf(push(p, { silenceMs: 300 }))).code).toBe('push_timed_out');

  rmSync(pidFile, { force: true });
  const stop = new AbortController();
  const pushing = push(p, { signal: stop.signal });
  await expect.poll(() => textOf(pidFile)).toMatch(/\d\n/);
  stop.abort(new Error('Shutting down'));
  await expect(pushing).rejects.toThrow('Shutting down');
  await expect.poll(() => isRunning(Number(textOf(pidFile)))).toBe(false);
});

async function serverThatAsksForAPassword() {
  const server = createServer((_, response) =>
    response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end(),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

it("never prompts, and shows no secret from the remote's address", async () => {
  const p = setUp();
  const host = await serverThatAsksForAPassword();
  const trap = tripwire(p.box);
  p.git('config', 'core.askPass', trap.script);
  for (const url of [
    `http://me:s3cret@${host}/r`,
    `http://s3cret@${host}/r`,
    `http://${host}/r?token=s3cret`,
  ]) {
    p.git('remote', 'set-url', 'origin', url);
    const problems = [await refusalOf(push(p)), await refusalOf(push(p, { remote: url }))];
    expect(problems.map(({ code }) => code)).toEqual(['push_failed', 'unknown_remote']);
    expect(JSON.stringify(problems)).not.toContain('s3cret');
  }
  expect(trap.runs()).toBe('');
});

it.each([['--depth=1'], ['--filter=blob:none'], ['--filter=tree:0'], ['--sparse']])(
  'squashes, publishes and pushes in a clone made with %s',
  async (option) => {
    const first = setUp();
    first.commit({ 'far/away': 'f\n' });
    first.git('push', '--quiet', 'origin', 'main');
    first.origin.git('config', 'uploadpack.allowFilter', 'true');
    first.git('clone', '--quiet', option, first.origin.url, '../clone');
    const p = projectAt(first.box, join(first.folder, 'clone'));

    const base = p.git('rev-parse', 'main');
    const head = p.filesAside({ a: 'task\n' });
    p.git('rm', '--quiet', 'b');
    p.git('commit', '--quiet', '--message', 'Meanwhile');
    const from = p.git('rev-parse', 'main');
    const squash = await buildSquash(p.repo, { base, head, onto: from, message: 'Land' });
    if (squash.kind !== 'built') throw new Error(squash.kind);
    await publish(p.repo, { target: 'main', from, to: squash.commit });
    await push(p);
    expect(first.origin.git('show', 'main:a', 'main:far/away')).toBe('task\nf');
    expect([p.read('a'), p.git('status', '--porcelain')]).toEqual(['task\n', '']);
    first.origin.git('fsck');
  },
);

it('names a shallow clone as the cause when the remote lacks the older history', async () => {
  const first = setUp();
  first.git('clone', '--quiet', '--depth=1', `file://${first.root}`, '../clone');
  first.git('init', '--quiet', '--bare', '../empty.git');
  const p = projectAt(first.box, join(first.folder, 'clone'));
  p.git('remote', 'set-url', 'origin', join(first.folder, 'empty.git'));
  expect((await refusalOf(push(p))).code).toBe('push_shallow');
});

describeIf('git-lfs', 'a push with Git LFS files', () => {
  function withLargeFile() {
    const p = setUp();
    p.git('lfs', 'install');
    p.commit({ '.gitattributes': '*.bin filter=lfs -text\n' });
    p.commit({ 'x.bin': 'large\n' });
    return p;
  }

  it('sends them to every address of the remote', async () => {
    const p = withLargeFile();
    p.git('remote', 'set-url', '--add', 'origin', p.spare.url);
    await push(p);
    for (const { url, path } of [p.origin, p.spare]) {
      p.git('clone', '--quiet', url, `${path}.clone`);
      expect(readFileSync(`${path}.clone/x.bin`, 'utf8')).toBe('large\n');
    }
    expect(p.git('status', '--porcelain', '--ignored')).toBe('');
  });

  it('does not move the branch when they cannot be sent', async () => {
    const p = withLargeFile();
    const before = p.origin.refs();
    p.git('config', 'lfs.url', `http://me:s3cret@${await serverThatAsksForAPassword()}/lfs`);
    const problem = await refusalOf(push(p));
    expect([problem.code, p.origin.refs()]).toEqual(['push_lfs_failed', before]);
    expect(JSON.stringify(problem)).not.toContain('s3cret');
  });
});
