import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { dockerRunner, probeMounts } from '../../../server/runner/docker/docker-runner';
import { findEngine } from '../../../server/runner/docker/find-engine';
import { engine, skipOnPodman } from '../../support/engine';
import { describeIf } from '../../support/requirements';
import { writeFiles } from '../../support/sandbox';
import { project, unique } from './project';

const ECHO = 'process.stdin.pipe(process.stdout);';
const STAY = "console.log('up'); setInterval(() => {}, 1000);";
const MEBIBYTE = 1024 * 1024;

describeIf('engine', 'a container', () => {
  it('has no capability, cannot gain one, and runs the supervisor under an init', async () => {
    const seen = await project().inside(
      "{ status: read('/proc/self/status'), parent: process.ppid, script: process.argv.slice(1) }",
    );
    expect(seen.status).toMatch(/CapEff:\s+0+\n/);
    expect(seen.status).toMatch(/CapBnd:\s+0+\n/);
    expect(seen.status).toMatch(/NoNewPrivs:\s+1\n/);
    expect(seen).toMatchObject({ parent: 1, script: ['/lazy/supervisor.js'] });
  });

  it('sees its limits on processes, memory and CPU', async () => {
    const { inside } = project({ pids: 77, memoryBytes: 200 * MEBIBYTE, cpus: 0.5 });
    const limits = await inside(`[
      ['pids.max', 'pids/pids.max'],
      ['memory.max', 'memory/memory.limit_in_bytes'],
      ['cpu.max', 'cpu/cpu.cfs_quota_us'],
    ].map((names) => parseInt(read(names.map((n) => '/sys/fs/cgroup/' + n).find(fs.existsSync))))`);
    expect(limits).toEqual([77, 200 * MEBIBYTE, 50_000]);
  });

  it('gets nothing from the environment that the engine was found with', async () => {
    const { inside } = project({ env: { DOCKER_HOST: engine().host, SOME_KEY: 'made-up' } });
    const variables = await inside('process.env');
    expect(variables.HOME).toBe('/home/agent');
    expect(JSON.stringify(variables)).not.toMatch(/made-up|DOCKER_HOST/);
  });

  it('is labelled, and the engine keeps no log of its output', async () => {
    const { launch, containers, options } = project();
    await launch(STAY);
    const [{ Id, Labels }] = await containers();
    expect(Labels).toMatchObject({
      'lazy.project': options.projectId,
      'lazy.task': 'task1',
      'lazy.purpose': 'agent',
    });
    const { HostConfig } = await engine().docker.getContainer(Id).inspect();
    expect(HostConfig.LogConfig?.Type).toBe('none');
  });

  it.each([
    ['proxied', ['lo']],
    ['none', ['lo']],
    ['open', ['eth0', 'lo']],
  ] as const)('with network %s has the interfaces %j', async (network, names) => {
    expect(await project({ network }).inside('Object.keys(os.networkInterfaces()).sort()')).toEqual(
      names,
    );
  });

  it.each(['my répo: (2)=x', 'a, "b"'])(
    'keeps a file read-only inside the folder %s',
    async (name) => {
      const { inside, folder, worktree } = project({}, name);
      writeFiles(folder, { mask: 'mask', 'worktree/.git': 'real' });
      const seen = await inside(
        `[read('.git'), errorOf(() => fs.writeFileSync('.git', '')), errorOf(() => fs.rmSync('.git')),
        errorOf(() => fs.writeFileSync('/lazy/supervisor.js', '')), fs.writeFileSync('new', 'ok')]`,
        {
          gitMounts: [
            { source: join(folder, 'mask'), target: '/workspace/.git', access: 'read-only' },
          ],
        },
      );
      expect(seen).toEqual(['mask', 'EROFS', 'EBUSY', 'EROFS', null]);
      expect(readFileSync(join(worktree, 'new'), 'utf8')).toBe('ok');
      expect(readFileSync(join(worktree, '.git'), 'utf8')).toBe('real');
    },
  );

  it('is refused, and not left behind, when a mount cannot be made', async () => {
    const { launch, containers, folder } = project();
    const source = join(folder, 'home');
    const gitMounts = [{ source, target: '/etc/debian_version', access: 'read-only' as const }];
    await expect(launch(STAY, { gitMounts })).rejects.toMatchObject({
      code: 'container_start_failed',
    });
    expect(await containers()).toEqual([]);
  });

  it('stands still while paused, and goes on afterwards', async () => {
    const { launch, containers } = project();
    const launched = await launch(ECHO);
    expect(await launched.pause()).toBe('paused');
    expect(await launched.pause()).toBe('paused');
    expect(await containers()).toMatchObject([{ State: 'paused' }]);
    launched.stream.write('hello');
    await launched.unpause();
    await launched.unpause();
    expect(String(await once(launched.stream, 'data'))).toBe('hello');
  });

  it('can be destroyed while paused, twice at once, and again', async () => {
    const { launch, containers } = project();
    const launched = await launch(STAY);
    await launched.pause();
    await Promise.all([launched.destroy(), launched.destroy()]);
    expect(await containers()).toEqual([]);
    await launched.destroy();
    await launched.unpause();
    expect(launched.stream.destroyed).toBe(true);
  });

  it('tells when it ran out of memory', async () => {
    const { launch } = project({ memoryBytes: 64 * MEBIBYTE });
    const greedy = await launch('for (const kept = []; ; ) kept.push(Buffer.alloc(1e7, 1));');
    const modest = await launch(STAY);
    await Promise.all([text(greedy.stream), once(modest.stream, 'data')]);
    await expect.poll(() => greedy.ranOutOfMemory()).toBe(true);
    expect(await modest.ranOutOfMemory()).toBe(false);
  });

  it('tells when a child ran out of memory and the supervisor lives on', async (context) => {
    await skipOnPodman(context, 'It does not say that a process was killed for its memory.');
    const launched = await project({ memoryBytes: 128 * MEBIBYTE }).launch(`
      require('node:child_process').spawnSync('node',
        ['-e', 'for (const kept = []; ; ) kept.push(Buffer.alloc(1e7, 1))']);
      ${STAY}`);
    await once(launched.stream, 'data');
    await expect.poll(() => launched.ranOutOfMemory()).toBe(true);
  });
});

describeIf('engine', "a container's stream", () => {
  it('carries 20 MB both ways unchanged, without what goes to stderr', async () => {
    const launched = await project().launch(
      `process.stdin.on('data', () => console.error('noise')); ${ECHO}`,
    );
    const sent = randomBytes(20 * MEBIBYTE);
    launched.stream.end(sent);
    const digest = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');
    expect(digest(await buffer(launched.stream))).toBe(digest(sent));
    expect(launched.diagnostics()).toContain('noise');
  });

  it('ends the supervisor when the daemon goes away', async () => {
    const { launch, containers } = project();
    const launched = await launch(ECHO);
    launched.stream.write('hello');
    await once(launched.stream, 'data');
    launched.stream.destroy();
    await expect.poll(containers).toMatchObject([{ State: 'exited' }]);
  });

  it('closes when the supervisor fails, and the diagnostics say why', async () => {
    const launched = await project().launch("throw new Error('no good');");
    await once(launched.stream.resume(), 'close');
    expect(launched.diagnostics()).toContain('no good');
  });

  it('does not keep a container whose output nobody reads from being destroyed', async () => {
    const { launch, containers } = project();
    const launched = await launch(
      'const more = () => process.stdout.write(Buffer.alloc(1e6), more); more();',
    );
    await once(launched.stream, 'readable');
    await launched.destroy();
    expect(await containers()).toEqual([]);
  });
});

describeIf('engine', 'the Docker runner', () => {
  it("removes a project's running, paused and ended containers, and nobody else's", async () => {
    const [mine, other] = [project(), project()];
    const [, paused, ended] = await Promise.all([STAY, STAY, ''].map((js) => mine.launch(js)));
    await Promise.all([paused.pause(), text(ended.stream), other.launch(STAY)]);
    await dockerRunner(mine.options).removeLeftovers(mine.options.projectId);
    expect(await mine.containers()).toEqual([]);
    expect(await other.containers()).toMatchObject([{ State: 'running' }]);
  });

  it('changes its fingerprint with each setting, and only then', async () => {
    const { options, prepare } = project();
    const fingerprints = [await prepare(), await prepare()];
    for (const change of [{ network: 'none' }, { pids: 9 }, { cpus: 1 }, { memoryBytes: 1e9 }]) {
      Object.assign(options, change);
      fingerprints.push(await prepare());
    }
    expect(new Set(fingerprints.map(({ fingerprint }) => fingerprint)).size).toBe(5);
  });

  it('finds the test engine and describes it', async () => {
    const { host } = engine();
    const found = await findEngine({ type: 'docker', env: { DOCKER_HOST: host } }, []);
    expect(found).toMatchObject({ host, name: expect.stringMatching(/^(Docker|Podman) \d/) });
  });

  it('probes the mounts, and leaves nothing behind', async () => {
    const { options, containers } = project();
    expect(await probeMounts(options)).toMatchObject({ ok: true });
    expect(await containers()).toEqual([]);
    expect(readdirSync(options.stateDir).join()).not.toContain('probe');
  });

  it('says so when there is no image to probe with', async () => {
    const { options } = project({ image: `absent-${unique()}` });
    expect(await probeMounts(options)).toEqual({
      ok: false,
      detail: expect.stringContaining('Not tried'),
    });
  });
});

describeIf('root', 'for a user who is not root', () => {
  describeIf('engine', 'a container', () => {
    it('knows the user by name, and what it writes is theirs', async () => {
      const { inside, launch, worktree, home, cache } = project({ user: { uid: 4321, gid: 8765 } });
      for (const folder of [worktree, home, cache]) chownSync(folder, 4321, 8765);
      const [user] = await inside(`[os.userInfo(),
        ['/workspace', '/home/agent', '/lazy/cache'].map((f) => fs.writeFileSync(f + '/made', ''))]`);
      expect(user).toMatchObject({ uid: 4321, username: 'agent', homedir: '/home/agent' });
      for (const folder of [worktree, home, cache]) {
        expect(statSync(join(folder, 'made'))).toMatchObject({ uid: 4321, gid: 8765 });
      }
      expect((await launch('')).isRoot).toBe(false);
    });
  });
});
