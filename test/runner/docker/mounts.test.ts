import { execFileSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import type { MountConfig } from '../../../server/config/mount-tables';
import { engine, isPodman } from '../../support/engine';
import { describeIf } from '../../support/requirements';
import { writeFiles } from '../../support/sandbox';
import { containerEnvironment } from '../container-pool';
import { runShell } from '../pool';
import { project, unique } from './project';

const mount = (keys: Partial<MountConfig>): MountConfig => ({
  ...{ type: 'bind', target: '/data', readonly: false },
  ...keys,
});

describeIf('engine', '[[mounts]]', () => {
  it('gives volumes to a user who is not root, keeps only the named, and lets a reader only read', async () => {
    const { docker } = engine();
    const name = `lazy-test-${unique()}`;
    onTestFinished(() => docker.getVolume(name).remove());
    // Podman fills a new volume with what the image has at that path.
    const target = (await isPodman()) ? '/srv' : '/usr/share';
    const p = project({
      ...(process.getuid!() === 0 && { user: { uid: 4321, gid: 4321 } }),
      mounts: [
        mount({ type: 'volume', name, target }),
        mount({ type: 'volume', target: '{worktree}/node_modules' }),
      ],
    });
    const writes = `['${target}', 'node_modules'].map((at) =>
      [fs.readdirSync(at), errorOf(() => fs.writeFileSync(at + '/made', '')) ?? 'written'].flat())`;
    expect(await p.inside(writes)).toEqual([['written'], ['written']]);
    expect(await p.inside(writes, { purpose: 'reader' })).toEqual([['made', 'EROFS'], ['EROFS']]);
    expect(readdirSync(join(p.worktree, 'node_modules'))).toEqual([]);

    const launched = await p.launch('process.stdin.resume()');
    const [{ Mounts }] = await p.containers();
    const unnamed = Mounts.find(({ Destination }) => Destination.endsWith('node_modules'))!;
    await launched.destroy();
    await expect(docker.getVolume(unnamed.Name!).inspect()).rejects.toThrow('404');
  });

  it('refuses a source that is missing or would open the sandbox, and starts nothing', async () => {
    const p = project();
    const { folder, options, worktree } = p;
    writeFiles(folder, {
      ...{ 'lazy/home/credentials': '', 'private/key': '', 'shared/inner/file': '' },
      ...{ 'root/.git/config': '', 'root/lazy.toml': '', 'worktree/.git': '' },
      'user/.docker/run/other': '',
      ...{ 'user/.claude/skills/one': '', 'user/.claude.json': '', 'user/.gitconfig': '' },
      ...{ 'user/.pi/agent/extensions/one': '', 'user/.pi/agent/models.json': '' },
      ...{ 'user/.codex/config.toml': '', 'codex/config.toml': '' },
    });
    options.env = { ...options.env, HOME: join(folder, 'user'), CODEX_HOME: join(folder, 'codex') };
    options.guardedPaths = [{ path: join(folder, 'lazy/home'), what: "lazy's home" }];
    symlinkSync(join(folder, 'private'), join(worktree, 'planted'));
    symlinkSync(join(folder, 'private'), join(options.projectRoot, 'landed'));
    symlinkSync(join(folder, 'lazy'), join(folder, 'alias'));
    execFileSync('mkfifo', [join(folder, 'pipe')]);

    const { host } = engine();
    const sockets = host.startsWith('unix://') ? [dirname(host.slice('unix://'.length))] : [];
    for (const [source, fault] of [
      ['{repo}/absent', 'does not exist'],
      ['{repo}', "git's own files"],
      ['.', "git's own files"],
      ['{repo}/.git/config', "git's own files"],
      ['{worktree}', "git's own files"],
      ['{worktree}/.git', "git's own files"],
      ['{worktree}/planted', 'a link'],
      ['{worktree}/planted/key', 'a link'],
      ['{repo}/landed', 'a link'],
      ['{repo}/lazy.toml', 'what decides the sandbox'],
      ['{worktree}/../lazy', "lazy's home"],
      [join(folder, 'lazy/home/credentials'), "lazy's home"],
      [join(folder, 'alias'), "lazy's home"],
      [join(folder, 'pipe'), 'a pipe'],
      ['~', "engine's socket"],
      ['~/.claude/skills', 'settings that run commands'],
      ['~/.gitconfig', 'settings that run commands'],
      ['~/.pi/agent/extensions', 'settings that run commands'],
      ['~/.codex/config.toml', 'settings that run commands'],
      [join(folder, 'codex/config.toml'), 'settings that run commands'],
      ...sockets.map((holder) => [holder, "engine's socket"]),
    ]) {
      options.mounts = [mount({ source })];
      await expect(p.launch(''), source).rejects.toMatchObject({
        code: fault === 'does not exist' ? 'mount_source_missing' : 'mount_forbidden',
        message: expect.toSatisfy((text) => text.includes(`"${source}"`) && text.includes(fault)),
      });
    }
    options.mounts = [
      mount({ source: '../shared' }),
      mount({ source: '../shared/inner', target: '/b' }),
    ];
    await expect(p.launch('')).rejects.toThrow('lies in the writable mount');
    for (const source of ['~/.claude', '~/.claude.json', '~/.pi', '~/.pi/agent/models.json']) {
      options.mounts = [mount({ source, readonly: true })];
      await expect(p.launch(''), source).rejects.toThrow('your own login');
    }
    expect(await p.containers()).toEqual([]);

    options.mounts = [mount({ source: '~/.claude/skills', readonly: true })];
    expect(await p.inside(`fs.readdirSync('/data')`)).toEqual(['one']);
  });

  it('follows no link on the way to a mount point', async () => {
    const p = project();
    const outside = join(p.folder, 'outside');
    writeFiles(outside, { kept: '' });
    for (const root of [p.worktree, p.home]) symlinkSync(outside, join(root, 'link'));
    for (const target of ['{worktree}/link', '{worktree}/link/deep', '~/link/deep']) {
      p.options.mounts = [mount({ type: 'volume', target })];
      await expect(p.launch('')).rejects.toMatchObject({ code: 'mount_point_blocked' });
    }
    expect(readdirSync(outside)).toEqual(['kept']);
  });
});

describeIf('engine', 'docker.run_args', () => {
  it('take effect in the container', async () => {
    const { environment, containers } = await containerEnvironment({
      runArgs: [
        ...['--shm-size', '100m', '--add-host=db:127.0.0.1', '--ulimit', 'nofile=500:600'],
        ...['--tmpfs', '/tmp:size=20m', '--hostname=box', '-e', 'CARGO_HOME=/a b', '-lteam=red'],
        ...['--sysctl', 'net.core.somaxconn=777', '--device', '/dev/zero:/dev/nothing:r'],
        // Without this Podman raises the limit, which some machines do not let even root do.
        ...['--group-add', '44', '--ulimit', 'nproc=20000'],
      ],
    });
    const { stdout } = await runShell(
      environment,
      `df --output=size -m /dev/shm /tmp | tail -2; getent hosts db; ulimit -Hn; uname -n
       echo "$CARGO_HOME"; cat /proc/sys/net/core/somaxconn; head -c3 /dev/nothing | wc -c
       id -G | grep -ow 44; [ -x "$(command -v lazy-agent)" ] && echo runnable`,
    );
    expect(stdout.trim().replace(/\s+/g, ' ')).toBe(
      '100 20 127.0.0.1 db 600 box /a b 777 3 44 runnable',
    );
    expect(await containers()).toMatchObject([{ Labels: { team: 'red' } }]);
  });

  it('set the resolver on an open network', async () => {
    const runArgs = ['--dns=127.0.0.9', '--dns-search', 'corp.test', '--dns-option=ndots:2'];
    const { inside } = project({ network: 'open', runArgs });
    const resolver = await inside(`read('/etc/resolv.conf')`);
    for (const line of ['nameserver 127.0.0.9', 'search corp.test', 'ndots:2']) {
      expect(resolver).toContain(line);
    }
  });
});
