import { once } from 'node:events';
import { createServer } from 'node:http';
import type { RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { explainOutput } from '../../server/git/explain-output';
import { chooseStartPoint } from '../../server/git/start-point';
import { project, refusalOf, tripwire, writeScript } from './project';

function withRemote() {
  const p = project();
  const bare = join(p.folder, 'remote.git');
  p.git('clone', '--quiet', '--bare', '.', bare);
  p.git('remote', 'add', 'origin', bare);
  const pushAside = (branch = 'main') => {
    const id = p.filesAside({ remote: 'r\n' });
    // Pulled from the other side, because a push would update the tracking ref too.
    p.gitIn(bare)('fetch', '--quiet', p.root, `${id}:refs/heads/${branch}`);
    return id;
  };
  const choose = (target = 'main', signal = new AbortController().signal) =>
    chooseStartPoint(p.repo, { target, remote: 'origin', signal });
  return { ...p, pushAside, choose, local: p.git('rev-parse', 'main') };
}

async function loopbackServer(listener?: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { server, host: `127.0.0.1:${(server.address() as AddressInfo).port}` };
}

it('says nothing when both tips agree, or the branch is only local', async () => {
  const { choose, git, local } = withRemote();
  git('branch', 'mine');
  const warnings = vi.spyOn(process, 'emitWarning');
  expect(await choose()).toEqual({ commit: local, source: 'local', notice: null });
  expect(await choose('mine')).toEqual({ commit: local, source: 'local', notice: null });
  expect(warnings).not.toHaveBeenCalled();
});

it('starts from a remote tip that is ahead, and moves no local branch', async () => {
  const { choose, git, pushAside, local } = withRemote();
  git('switch', '--quiet', '--detach');
  const remote = pushAside();
  pushAside('other');
  git('config', 'remote.origin.fetch', '+refs/heads/*:refs/heads/*');
  const starts = await Promise.all([choose(), choose(), choose()]);
  for (const start of starts) {
    expect(start).toEqual({
      commit: remote,
      source: 'remote',
      notice: 'Starting from origin/main, which is 1 commit ahead of your local main.',
    });
  }
  expect(git('rev-parse', 'main')).toBe(local);
  expect(git('for-each-ref')).not.toContain('other');
});

it('fetches again if another git moves the tracking ref meanwhile', async () => {
  const { choose, git, root, folder, pushAside, filesAside, gitIn } = withRemote();
  const tracking = 'refs/remotes/origin/main';
  git('update-ref', tracking, 'main');
  // The remote's tip is a commit that only it has, so there is a pack to send.
  pushAside();
  const bare = gitIn(join(folder, 'remote.git'));
  const tip = bare('commit-tree', '-p', 'main', '-m', 'Only there', 'main^{tree}');
  bare('update-ref', 'refs/heads/main', tip);
  const other = filesAside({ other: 'o\n' });
  const hook = writeScript(
    join(folder, 'meanwhile.sh'),
    `git --git-dir='${root}/.git' update-ref ${tracking} ${other} && exec "$@"`,
  );
  git(
    'config',
    'remote.origin.uploadpack',
    `git -c uploadpack.packObjectsHook=${hook} upload-pack`,
  );

  expect(await choose()).toMatchObject({ commit: tip, source: 'remote' });
  expect(git('rev-parse', tracking)).toBe(tip);
});

it('starts from the local tip when the two have diverged', async () => {
  const { choose, commit, pushAside } = withRemote();
  pushAside();
  commit({ c: '1' });
  expect(await choose().then((start) => start.notice)).toBe(
    'Starting from your local main, which is 1 commit ahead of and 1 commit behind origin/main.',
  );
  const local = commit({ c: '2' });
  expect(await choose()).toMatchObject({ commit: local, source: 'local' });
});

it('makes a local branch for a target that only the remote has, running no hook', async () => {
  const { choose, git, pushAside, box, commonDir } = withRemote();
  const remote = pushAside('rel/1');
  const trap = tripwire(box);
  writeScript(join(commonDir, 'hooks', 'reference-transaction'), trap.body);
  git('config', 'hook.trap.command', trap.script);
  git('config', 'hook.trap.event', 'reference-transaction');
  expect(await choose('rel/1')).toMatchObject({ commit: remote, source: 'remote' });
  expect(git('rev-parse', 'refs/heads/rel/1')).toBe(remote);
  expect(trap.runs()).toBe('');
});

it.each(['nope', '--upload-pack=x', 'main:main'])('refuses the target %s', async (target) => {
  expect((await refusalOf(withRemote().choose(target))).code).toBe('unknown_target');
});

it('goes on from the local tip when the remote hangs, and leaves no connection open', async () => {
  const { choose, git, local } = withRemote();
  const { server, host } = await loopbackServer();
  const closed = once(server, 'connection').then(([socket]) => once(socket, 'close'));
  git('remote', 'set-url', 'origin', `http://${host}/x.git`);
  expect(await choose()).toMatchObject({
    commit: local,
    notice: expect.stringMatching(/Could not fetch main from origin: .*Starting from your local/),
  });
  await closed;
});

it('stops waiting for the remote when it is cancelled', async () => {
  const { choose, git } = withRemote();
  const stop = new AbortController();
  const { host } = await loopbackServer(() => stop.abort(new Error('cancelled')));
  git('remote', 'set-url', 'origin', `http://${host}/x.git`);
  await expect(choose('main', stop.signal)).rejects.toThrow('cancelled');
});

it('neither prompts for a password nor repeats one', async () => {
  const { choose, git, box } = withRemote();
  const { host } = await loopbackServer((_, response) => {
    response.writeHead(401, { 'www-authenticate': 'Basic realm="test"' }).end();
  });
  const trap = tripwire(box);
  git('config', 'core.askPass', trap.script);
  git('remote', 'set-url', 'origin', `http://s3cret@${host}/x.git`);
  const { notice } = await choose();
  expect(notice).toContain('Could not fetch');
  expect(notice).not.toContain('s3cret');
  expect(trap.runs()).toBe('');
  expect(explainOutput("fatal: bad 'https://u:p@ss@h/x?token=t'")).toBe("bad 'https://h/x'");
});
