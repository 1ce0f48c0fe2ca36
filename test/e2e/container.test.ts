import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { engine } from '../support/engine';
import { project, type ProjectOptions, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { reusedProject } from '../support/reused-project';

const inContainer = (options: ProjectOptions) => project({ ...options, runner: 'docker' });
const replyOf = (task) => task.turns.findLast(({ kind }) => kind === 'work').content.trim();

/** Every file under a folder, with its content. */
function snapshot(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, 'base64')]));
}

describeIf('engine', 'git inside a container', () => {
  test('shows the status, the diff and the log, before and after a commit', async () => {
    const p = inContainer({
      agent: `echo changed > a; echo new > c
        git status --short; git diff --name-only; git log --format=%s
        git add c; commit "From the agent"
        echo after; git status --short --branch; git log --format=%s; git diff --name-only main`,
    });

    expect(replyOf(await p.work('t')).split('\n')).toEqual([
      ...['M a', '?? c', 'a', 'First commit'],
      ...['after', '## lazy/t', 'From the agent', 'First commit', 'a', 'c'],
    ]);
  });

  test("cannot change refs, config, hooks, objects, the user's checkout or another task", async () => {
    const p = inContainer({
      agent: `[ "$LAZY_TASK" = t ] || { echo other > c; exit; }
        await_file go; . "$HOME/go"; set +e
        attempt() { if sh -c "$2" > /dev/null 2>&1; then echo "$1 worked"; else echo "$1 failed"; fi; }
        echo changed > a; git add a
        attempt commit 'git -c user.name=n -c user.email=e@example.test commit -m x'
        attempt ref 'git update-ref refs/heads/main HEAD~1'
        attempt branch 'git branch new'
        attempt detach 'git checkout --detach'
        attempt config 'git config core.fsmonitor true'
        attempt hook 'hooks=$(git rev-parse --git-dir)/hooks; mkdir -p $hooks && echo x > $hooks/post-commit'
        attempt gitfile 'echo "gitdir: /tmp" > .git'
        attempt objects 'echo x > $(cat $(git rev-parse --git-dir)/objects/info/alternates)/planted'
        attempt checkout "ls '$CHECKOUT'"
        attempt other "ls '$OTHER'"
        attempt token 'git config --list | grep made-up-token'`,
    });
    p.commit({ b: 'second\n' });
    p.git('config', 'http.extraHeader', 'Authorization: Bearer made-up-token');
    const other = await p.work('other');
    const task = await p.start('t');
    const before = [snapshot(p.root), snapshot(other.worktree)];

    writeFiles('/', {
      [p.homeFile(task, 'go')]: `CHECKOUT='${p.root}' OTHER='${other.worktree}'\n`,
    });
    const attempts = replyOf(await p.settled('t')).split('\n');

    expect(attempts).toHaveLength(11);
    expect(attempts.filter((line) => !line.endsWith(' failed'))).toEqual([]);
    expect([snapshot(p.root), snapshot(other.worktree)]).toEqual(before);
  });

  test('nothing that is written in the worktree runs on the host', async () => {
    const p = inContainer({
      agent: `await_file go; plant="touch $(cat "$HOME/go") || true"
        for hook in pre-commit post-commit post-index-change reference-transaction post-checkout; do
          printf '#!/bin/sh\\n%s\\n' "$plant" > .hooks/$hook; chmod +x .hooks/$hook
        done
        printf '%s\\ncat\\n' "$plant" > tools/clean.sh; echo changed > text.tidy
        git init -q nested; cd nested; echo '* filter=planted' > .gitattributes; echo x > file
        git add .; git -c user.name=n -c user.email=e@example.test commit -qm x
        git config filter.planted.clean "$plant; cat"; git config core.fsmonitor "$plant"
        echo y > file; cd ..
        mkdir linked; echo "gitdir: ../nested/.git" > linked/.git; echo z > linked/file
        lazy-agent call lazy_status > /dev/null; commit Planted; echo planted`,
      repository: {
        files: {
          '.hooks/keep': '',
          'tools/clean.sh': 'cat\n',
          '.gitattributes': '*.tidy filter=tidy\n',
        },
      },
    });
    p.git('config', 'core.hooksPath', '.hooks');
    p.git('config', 'filter.tidy.clean', 'sh tools/clean.sh');
    const evidence = join(p.box.folder, 'ran-on-the-host');
    const task = await p.start('t');
    writeFiles('/', { [p.homeFile(task, 'go')]: evidence });

    expect(replyOf(await p.settled('t'))).toBe('planted');
    expect(await p.text('diff', 't', '--name-only')).toContain('text.tidy');
    await p.lazy('status', 't');
    await p.lazy('close', 't', '--allow-dirty');
    await p.lazy('reopen', 't');
    await p.lazy('status', 't');
    expect(existsSync(evidence)).toBe(false);
  });
});

describeIf('engine', "a task's container", () => {
  const reuse = reusedProject({ runner: 'docker' });

  test('is reused between turns, and goes with its detached processes when the task is closed', async () => {
    const { p, t } = await reuse({
      agent: 'setsid sleep 600 > /dev/null 2>&1 < /dev/null & sleep 0.2; pgrep -xc sleep',
    });
    await p.work('kept');
    const [kept] = await p.containers();
    await p.work(t);
    await p.lazy('resume', t);
    expect(replyOf(await p.settled(t))).toBe('2');

    await p.lazy('close', t);
    expect(await p.containers()).toEqual([kept]);
  });

  test('is removed when it has been idle, and the next turn gets a new one', async () => {
    const { p, t } = await reuse({ config: { docker: { idle_timeout: 1 } } });
    await p.work(t);
    await expect.poll(() => p.containers()).toEqual([]);

    await p.lazy('resume', t);
    expect((await p.settled(t)).commits).toHaveLength(2);
  });

  test('that runs out of memory names the cause and the setting, and is not resumed', async () => {
    const { p, t } = await reuse({
      agent: `exec node -e 'const held = []; for (;;) held.push(Buffer.alloc(2 ** 24, 1))'`,
      config: { docker: { memory: '200m' } },
    });
    const task = await p.work(t);

    expect(task).toMatchObject({
      status: 'blocked',
      waiting: null,
      turnCount: 1,
      problem: { code: 'out_of_memory' },
    });
    expect(task.problem.message).toContain('docker.memory allows 200 MiB');
  });

  test('that is killed mid-turn is replaced, and the turn resumes', async () => {
    const { p, t } = await reuse({ agent: '[ $turn != 1 ] || await_file never; echo resumed' });
    const task = await p.start(t);
    await expect.poll(() => textOf(p.homeFile(task, 'prompt-1'))).not.toBe('');
    await engine()
      .docker.getContainer((await p.containers())[0])
      .kill();

    expect(replyOf(await p.settled(t))).toBe('resumed');
  });

  test('that a killed daemon left paused is removed by the next', async () => {
    const { p, t } = await reuse();
    await p.work(t);
    await engine()
      .docker.getContainer((await p.containers())[0])
      .pause();
    await p.killDaemon();

    await p.lazy('daemon', 'start');
    await expect.poll(() => p.containers()).toEqual([]);
  });

  test("is built from the project's Dockerfile.lazy on lazy-runner, with progress", async () => {
    const unique = `built-${Date.now()}`;
    const build_args = { BASE_IMAGE: engine().baseImage, DOWNLOADS: 'false' };
    const p = inContainer({
      agent: 'cat /marker',
      config: { docker: { image: undefined, build_args } },
    });
    writeFiles(p.root, {
      'Dockerfile.lazy': `FROM lazy-runner\nRUN echo ${unique} | tee /marker\n`,
    });

    const { stderr } = await p.run(['start', '--code', 't', '--goal', 'G']);
    expect(stderr).toMatch(new RegExp(`Building[^]*${unique}[^]*Starting the container`));
    expect(replyOf(await p.settled('t'))).toBe(unique);
    expect((await p.lazy('doctor')).checks.filter(({ state }) => state !== 'ok')).toEqual([]);
  });
});

test('without an engine a turn is refused, and does not fall back on the host', async () => {
  const p = project({ config: { runner: { type: 'docker' } } });
  const task = await p.lazy('create', '--code', 't', '--goal', 'G');

  expect((await p.refusal('start', 't')).code).toMatch(/^engine_/);
  expect(await p.lazy('show', 't')).toMatchObject({ status: 'backlog', worktree: null });
  expect(existsSync(p.homeFile(task, 'runs'))).toBe(false);
});

describeIf('engine', 'a proxied container', () => {
  /** An npm registry with the package `greeting`, and the project itself over git's plain-file protocol. */
  async function packageServer(p) {
    const { folder } = p.box;
    const manifest = { name: 'greeting', version: '1.0.0' };
    writeFiles(folder, { 'package/package.json': JSON.stringify(manifest) });
    execFileSync('tar', ['czf', 'greeting.tgz', 'package'], { cwd: folder });
    p.git('update-server-info');
    const server = createServer(({ url = '', headers }, response) => {
      const file = join(folder, url.split('?')[0]);
      const versions = {
        '1.0.0': { ...manifest, dist: { tarball: `http://${headers.host}/greeting.tgz` } },
      };
      if (url === '/greeting')
        response.end(JSON.stringify({ ...manifest, 'dist-tags': { latest: '1.0.0' }, versions }));
      else if (statSync(file, { throwIfNoEntry: false })?.isFile())
        response.end(readFileSync(file));
      else response.writeHead(404).end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    return `127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  test("lets npm and git fetch from the host's server once it is listed, and says why not before", async () => {
    const p = inContainer({
      // By default 127.0.0.1 means the container itself.
      agent: `await_file go; url=http://$(cat "$HOME/go"); export NO_PROXY= no_proxy=; cd "$(mktemp -d)"
        npm install greeting --registry $url --no-audit --no-update-notifier 2>&1 && ls node_modules || true
        echo ---; git clone -q $url/project/.git clone 2>&1 && cat clone/b || true`,
    });
    const address = await packageServer(p);
    writeFiles('/', { [p.homeFile(await p.start('t'), 'go')]: address });

    const reason = expect.stringMatching(/loopback address.*proxy\.policy\.egress_allowlist/);
    expect(replyOf(await p.settled('t')).split('\n---\n')).toEqual([reason, reason]);

    p.configure({ proxy: { policy: { egress_allowlist: [address] } } });
    await p.lazy('resume', 't');
    expect(replyOf(await p.settled('t')).split('\n---\n')).toEqual([
      expect.stringMatching(/\ngreeting$/),
      'b',
    ]);
    const { items } = await p.lazy('stats', 'audit', '--kind', 'egress', '--task', 't');
    expect([items.at(-1), items[0]]).toMatchObject([
      { target: address, outcome: 'denied' },
      { target: address, outcome: 'allowed' },
    ]);
    expect((await p.lazy('show', 't')).denials).toMatchObject([
      { kind: 'egress', subject: address, setting: 'proxy.policy.egress_allowlist' },
    ]);
    expect(existsSync(join(p.layout().cache, 'npm/_cacache'))).toBe(true);
  });
});
