import { execFileSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOST, listen } from '../proxy/egress/servers';
import { companyAuthority, companyProxy } from '../support/company-network';
import { project, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { temporaryFolder, writeFiles } from '../support/sandbox';

const QUIETLY = '--no-audit --no-fund --no-update-notifier --fetch-retries 0';
const INSTALL = `npm install @acme/greeting ${QUIETLY}; commit "Add greeting"`;
const NO_OTHER_HOST = { egress_allowlist: ['nothing.invalid'] };
const FILES = { 'package.json': '{"name": "app"}\n', '.gitignore': 'node_modules\n' };

const madeUpToken = () => `hush-${randomBytes(12).toString('hex')}`;

/** An npm registry under /npm/ that wants `token`, and is careless enough to repeat it. */
function npmRegistry(token: string) {
  const folder = temporaryFolder();
  const manifest = { name: '@acme/greeting', version: '1.0.0' };
  writeFiles(folder, {
    'package/package.json': JSON.stringify(manifest),
    'package/index.js': 'module.exports = "hello"',
  });
  execFileSync('tar', ['czf', 'greeting.tgz', 'package'], { cwd: folder });
  const archive = readFileSync(join(folder, 'greeting.tgz'));
  const integrity = `sha512-${createHash('sha512').update(archive).digest('base64')}`;
  const paths: string[] = [];

  const serve: RequestListener = ({ url = '', headers, socket }, response) => {
    const path = decodeURIComponent(url);
    const file = '/npm/@acme/greeting/-/greeting-1.0.0.tgz';
    paths.push(path);
    if (headers.authorization !== `Bearer ${token}`) return void response.writeHead(401).end();
    if (path === file) return void response.end(archive);
    if (path !== '/npm/@acme/greeting') return void response.writeHead(404).end();
    const tarball = `${'encrypted' in socket ? 'https' : 'http'}://${headers.host}${file}`;
    const versions = { '1.0.0': { ...manifest, dist: { tarball, integrity } } };
    const document = { ...manifest, 'dist-tags': { latest: '1.0.0' }, versions, askedWith: token };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(document));
  };
  return { serve, paths };
}

const lockedAddress = (p, branch: string) =>
  JSON.parse(p.git('show', `${branch}:package-lock.json`)).packages['node_modules/@acme/greeting']
    .resolved;

describeIf('engine', 'a private registry', () => {
  test('serves npm in a container that never holds its token, behind a company proxy', async () => {
    const [token, decoy] = [madeUpToken(), madeUpToken()];
    const authority = companyAuthority();
    const { serve, paths } = npmRegistry(token);
    const port = await listen(createHttpsServer(authority.server, serve));
    const url = `https://${HOST}/npm/`;
    const p = project({
      runner: 'docker',
      repository: { files: FILES },
      env: { HTTPS_PROXY: await companyProxy(authority.server, port) },
      agent: `${INSTALL}
        npm view @acme/greeting dist.tarball --registry "$LAZY_REGISTRY_CORP" \\
          --@acme:registry="$LAZY_REGISTRY_CORP" ${QUIETLY} > ~/loopback
        npm publish --registry ${url} --//${HOST}/npm/:_authToken=own ${QUIETLY} 2> ~/publish || true
        git ls-remote https://${HOST}/repo.git 2> ~/beside || true
        { env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline || true
          grep -rah hush- /workspace /home /lazy /tmp /etc /run /root /var/tmp || true
        } 2> /dev/null | grep -aoE 'hush-[0-9a-f]{24}' | sort -u > /tmp/found; mv /tmp/found ~`,
      config: {
        registries: [{ name: 'corp', url, credential: 'corp', npm_scopes: ['@acme'] }],
        proxy: { ca_file: authority.path, policy: NO_OTHER_HOST },
        automation: {
          accept_check: `npm ci --cache /tmp/empty ${QUIETLY} && node -e 'require("@acme/greeting")'`,
        },
      },
    });
    p.commit({ decoy, 'package.json': '{"name": "app", "version": "1.0.0"}\n' });
    await p.run(['auth', 'set', 'corp'], { input: token });

    const task = await p.work('t');
    const left = (name: string) => textOf(p.homeFile(task, name));
    expect(task.problem).toBeNull();
    expect(left('found')).toBe(`${decoy}\n`);
    expect(lockedAddress(p, 'lazy/t')).toBe(`${url}@acme/greeting/-/greeting-1.0.0.tgz`);
    expect(left('loopback')).toMatch(
      /^http:\/\/127.0.0.1:\d+\/registry\/corp\/@acme\/greeting\/-\//,
    );
    expect(left('publish')).toContain('a registry is read-only');
    expect(left('beside')).toContain(`lazy refused ${HOST}:443 because it is not listed`);

    paths.length = 0;
    await p.lazy('accept', 't', '--yes');
    expect(paths).toEqual(['/npm/@acme/greeting/-/greeting-1.0.0.tgz']);
    const audit = await p.text('stats', 'audit', '--json');
    expect(audit).toContain(`${HOST}:443`);
    expect(audit).not.toContain(token);
  });

  test("on the host's loopback serves set-up and shells, with any network but none", async () => {
    const token = madeUpToken();
    const { serve, paths } = npmRegistry(token);
    const url = `http://127.0.0.1:${await listen(createServer(serve))}/npm/`;
    const p = project({
      runner: 'docker',
      repository: { files: FILES },
      agent: 'commit "Add greeting"',
      config: {
        runner: { network: 'open' },
        registries: [
          { name: 'my-own', url, credential: 'own', npm_default: true, pip_index: 'simple' },
        ],
        proxy: { policy: NO_OTHER_HOST },
        automation: { setup: `npm install @acme/greeting ${QUIETLY}` },
      },
    });
    const doctor = async () =>
      (await p.lazy('doctor')).checks.find(({ name }) => name === 'registry');
    expect(await doctor()).toMatchObject({
      state: 'warning',
      remedy: { command: 'lazy auth set own' },
    });
    await p.run(['start', '--code', 't', '--goal', 'G']);
    expect(JSON.stringify(await p.settled('t'))).toContain('Run: lazy auth set own');

    await p.run(['auth', 'set', 'own'], { input: token });
    expect((await doctor()).detail).toBe(`my-own at ${url}, with own (stored in credentials.json)`);
    await p.lazy('start', 't');
    await p.settled('t');
    expect(lockedAddress(p, 'lazy/t')).toBe(`${url}@acme/greeting/-/greeting-1.0.0.tgz`);
    const shell = (script: string) => p.text('shell', 't', '--', 'sh', '-c', script);
    expect(await shell('echo $PIP_INDEX_URL $LAZY_REGISTRY_MY_OWN')).toMatch(
      RegExp(`^${url}simple/ http://127.0.0.1:\\d+/registry/my-own/`),
    );

    paths.length = 0;
    p.configure({ runner: { network: 'none' } });
    const attempt = `npm view @acme/greeting --registry ${url} --prefer-online --cache /tmp/empty ${QUIETLY}`;
    expect(await shell(`${attempt} 2>&1 || true`)).toMatch(/ECONNREFUSED|no such registry/);
    expect(paths).toEqual([]);
    expect((await doctor()).detail).toContain('runner.network is "none"');
  });

  test('is reached by its name from an open network too', async () => {
    const token = madeUpToken();
    const authority = companyAuthority();
    const port = await listen(createHttpsServer(authority.server, npmRegistry(token).serve));
    const url = `https://${HOST}/npm/`;
    const p = project({
      runner: 'docker',
      repository: { files: FILES },
      env: { HTTPS_PROXY: await companyProxy(authority.server, port) },
      agent: `npm view @acme/greeting version --registry "$LAZY_REGISTRY_CORP" --noproxy no.invalid ${QUIETLY} > ~/version
        ${INSTALL}`,
      config: {
        runner: { network: 'open' },
        registries: [{ name: 'corp', url, credential: 'corp', npm_default: true }],
        proxy: { ca_file: authority.path, policy: NO_OTHER_HOST },
      },
    });
    await p.run(['auth', 'set', 'corp'], { input: token });
    expect(textOf(p.homeFile(await p.work('t'), 'version'))).toBe('1.0.0\n');
    expect(lockedAddress(p, 'lazy/t')).toBe(`${url}@acme/greeting/-/greeting-1.0.0.tgz`);
  });
});
