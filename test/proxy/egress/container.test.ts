import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { containerEnvironment } from '../../runner/container-pool';
import { runShell } from '../../runner/pool';
import { describeIf } from '../../support/requirements';
import { sandbox, writeFiles } from '../../support/sandbox';
import { HOST, listen, selfSignedCertificate, testEgress } from './servers';

/** Serves the npm package `greeting`, and a repository by git's plain-file protocol. */
function packagesAndRepository(): RequestListener {
  const { folder, repository } = sandbox();
  repository({ name: 'repo' }).git('update-server-info');
  const manifest = { name: 'greeting', version: '1.0.0' };
  writeFiles(folder, { 'package/package.json': JSON.stringify(manifest) });
  execFileSync('tar', ['czf', 'greeting.tgz', 'package'], { cwd: folder });

  return ({ url = '', headers, socket }, response) => {
    const file = join(folder, url.split('?')[0]);
    if (url === '/greeting') {
      const tarball = `${'encrypted' in socket ? 'https' : 'http'}://${headers.host}/greeting.tgz`;
      const versions = { '1.0.0': { ...manifest, dist: { tarball } } };
      response.end(JSON.stringify({ ...manifest, 'dist-tags': { latest: '1.0.0' }, versions }));
    } else if (statSync(file, { throwIfNoEntry: false })?.isFile()) {
      response.end(readFileSync(file));
    } else {
      response.writeHead(404).end();
    }
  };
}

async function containerWithServer(scheme: string, network: 'proxied' | 'none' = 'proxied') {
  const certificate = selfSignedCertificate();
  const serve = packagesAndRepository();
  const port = await listen(
    scheme === 'https' ? createHttpsServer(certificate, serve) : createServer(serve),
  );
  const guard = testEgress();
  const container = await containerEnvironment({ network }, { egress: guard.egress });
  writeFiles(container.worktree, { 'ca.pem': certificate.cert, 'package.json': '{}' });

  const url = `${scheme}://${HOST}:${port}`;
  const trust = { NODE_EXTRA_CA_CERTS: '/workspace/ca.pem', GIT_SSL_CAINFO: '/workspace/ca.pem' };
  const run = (script: string) => runShell(container.environment, script, trust);
  const quietly = '--no-audit --no-fund --no-update-notifier --fetch-retries 0';
  return {
    ...container,
    ...guard,
    port,
    run,
    npmInstall: () => run(`npm install greeting --registry ${url} ${quietly}`),
    gitClone: () => run(`git clone --quiet ${url}/repo/.git clone`),
  };
}

describeIf('engine', 'egress from a container', () => {
  const succeeded = { stderr: '', exit: { kind: 'exited', code: 0 } };
  const reason =
    /packages\.test:\d+ because it resolves to a loopback address.*proxy\.policy\.egress_allowlist/;

  test.each(['http', 'https'])('npm and git fetch from a listed server over %s', async (scheme) => {
    const { allowlist, port, npmInstall, gitClone, worktree, cache } =
      await containerWithServer(scheme);
    allowlist.push(`${HOST}:${port}`);
    expect(await npmInstall()).toMatchObject(succeeded);
    expect(await gitClone()).toMatchObject(succeeded);
    expect(existsSync(join(worktree, 'node_modules/greeting/package.json'))).toBe(true);
    expect(existsSync(join(cache, 'npm/_cacache'))).toBe(true);
    expect(readFileSync(join(worktree, 'clone/a'), 'utf8')).toBe('a\n');
  });

  test('over http, npm and git both show why a server is refused', async () => {
    const { npmInstall, gitClone } = await containerWithServer('http');
    expect((await npmInstall()).stderr).toMatch(reason);
    expect((await gitClone()).stderr).toMatch(reason);
  });

  test('over https, npm shows why; git shows the 403, and the reason when it traces', async () => {
    const { npmInstall, gitClone, run, port } = await containerWithServer('https');
    expect((await npmInstall()).stderr).toMatch(reason);
    expect((await gitClone()).stderr).toContain('403');
    const traced = await run(`GIT_TRACE_CURL=1 git ls-remote https://${HOST}:${port}/repo/.git`);
    expect(traced.stderr).toMatch(reason);
  });

  test("a listed loopback address is the host's unless NO_PROXY keeps it the container's", async () => {
    const { allowlist, port, run } = await containerWithServer('http');
    allowlist.push('127.0.0.1');
    const list = `git ls-remote http://127.0.0.1:${port}/repo/.git`;
    expect((await run(list)).exit).toEqual({ kind: 'exited', code: 128 });
    expect(await run(`NO_PROXY= no_proxy= ${list}`)).toMatchObject(succeeded);
  });

  test('with network none there is no proxy and no interface, whatever is listed', async () => {
    const { allowlist, audited, gitClone, run } = await containerWithServer('http', 'none');
    allowlist.push('*', HOST);
    expect((await run('env')).stdout).not.toMatch(/proxy/i);
    expect((await run(`node -p 'Object.keys(os.networkInterfaces()).join()'`)).stdout).toBe('lo\n');
    expect((await gitClone()).exit).toEqual({ kind: 'exited', code: 128 });
    expect(audited).toEqual([]);
  });
});
