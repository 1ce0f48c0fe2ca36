import { X509Certificate } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { expect, test } from 'vitest';
import { readCaFile } from '../../server/config/ca-file';
import { defaultConfig } from '../../server/config/schema';
import { fetchBranch } from '../../server/git/fetch-branch';
import { pushBranch } from '../../server/git/push';
import { Repository } from '../../server/git/repository';
import { protectionOf } from '../../server/review/protected/protection';
import { listen } from '../proxy/egress/servers';
import { never, projectWith } from '../runner/docker/project';
import { ASKS_ONCE } from '../support/asks-the-model';
import { companyAuthority } from '../support/company-network';
import { project, shellAgent, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { sandbox, temporaryFolder, writeFiles } from '../support/sandbox';
import { say, scriptedModel } from '../support/scripted-model';

/** Prints what Node and git make of a TLS server that it starts with server.json's certificate. */
const PROBE = `const https = require('https'), { execFile } = require('child_process');
const server = https.createServer(require('./server.json'), (_, response) => response.end());
server.listen(0, '127.0.0.1', () => {
  const url = 'https://127.0.0.1:' + server.address().port;
  const then = (node) => execFile('git', ['ls-remote', url], { cwd: '/' }, (error) => {
    console.log('node ' + node + ', git ' + (error ? 'refuses' : 'trusts'));
    process.exit(0);
  });
  https.get(url, () => then('trusts')).on('error', () => then('refuses'));
});`;

test('a model endpoint is refused without the authority, and trusted once it is named', async () => {
  const authority = companyAuthority();
  const model = await scriptedModel([say('Hello.')]);
  const front = createTlsServer(authority.server, (socket) => {
    const onward = connect(Number(new URL(model.url).port), '127.0.0.1');
    socket.on('error', () => onward.destroy());
    socket.pipe(onward.on('error', () => socket.destroy())).pipe(socket);
  });
  const endpoint = `https://127.0.0.1:${await listen(front)}`;
  const script = shellAgent(`node probe.js > ~/probe; ${ASKS_ONCE}`, { endpoint });
  const p = project({ config: { agents: { script } } });
  p.commit({ 'probe.js': PROBE, 'server.json': JSON.stringify(authority.server) });

  const task = await p.work('t');
  expect(task.problem.message).toMatch(/not trusted.*proxy\.ca_file/);
  expect(textOf(p.homeFile(task, 'probe'))).toBe('node refuses, git refuses\n');
  expect(model.requests).toEqual([]);

  await p.lazy('config', 'set', 'proxy.ca_file', 'company.pem');
  expect(await p.refusal('resume', 't')).toMatchObject({ code: 'invalid_ca_file' });
  expect((await p.run(['doctor'])).stdout).toMatch(
    /✗ ca_file .*company\.pem, which does not exist/,
  );

  writeFiles(p.root, { 'company.pem': authority.pem });
  expect(await p.text('doctor')).toMatch(/✓ ca_file .*company\.pem, 1 certificate\n/);
  await p.lazy('resume', 't');
  expect((await p.settled('t')).problem).toBeNull();
  expect(textOf(p.homeFile(task, 'probe'))).toBe('node trusts, git trusts\n');

  writeFiles(p.root, { 'company.pem': companyAuthority().pem });
  await p.lazy('unblock', 't', '-m', 'Again');
  expect((await p.settled('t')).problem.message).toContain('not trusted');
  expect(model.requests).toHaveLength(1);
});

test('a file that cannot be used is refused with its fault', () => {
  const { pem, server } = companyAuthority();
  const root = temporaryFolder();
  writeFiles(root, {
    der: new X509Certificate(pem).raw,
    key: pem + server.key,
    empty: '',
    cut: pem + pem.slice(0, 200),
    'folder/good': `A comment\r\n${pem.replaceAll('\n', '\r\n')}`,
  });
  expect(() => readCaFile(root, 'der')).toThrow('is in DER form');
  expect(() => readCaFile(root, 'key')).toThrow('holds a private key');
  expect(() => readCaFile(root, 'empty')).toThrow('has no line');
  expect(() => readCaFile(root, 'cut')).toThrow('has a damaged certificate');
  expect(() => readCaFile(root, 'folder')).toThrow('is not a file');
  expect(readCaFile(root, 'folder/good')).toBe(pem);
});

test("a task's change to a file in the repository needs approval", async () => {
  const config = defaultConfig();
  config.proxy.ca_file = './certs/company.pem';
  expect((await protectionOf(temporaryFolder(), config)).always).toContain('certs/company.pem');
});

test('git fetches and pushes with the authority, and only with it', async () => {
  const authority = companyAuthority();
  const box = sandbox();
  const [origin, { root, git }] = [
    box.repository({ name: 'origin' }),
    box.repository({ files: { other: 'work' } }),
  ];
  origin.git('update-server-info');
  const asked: string[] = [];
  const server = createServer(authority.server, ({ url = '' }, response) => {
    const file = join(origin.root, '.git', url.split('?')[0]);
    asked.push(url);
    if (statSync(file, { throwIfNoEntry: false })?.isFile()) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });
  git('remote', 'add', 'origin', `https://127.0.0.1:${await listen(server)}/`);
  let pem: string | null = null;
  const caBundle = { authorities: () => pem, path: join(box.folder, 'bundle.pem') };
  const repo = new Repository({ root, commonDir: join(root, '.git'), env: box.env, caBundle });
  const request = { remote: 'origin', branch: 'main', signal: never };

  expect(await fetchBranch(repo, request)).toMatchObject({
    reason: expect.stringMatching(/certif/),
  });
  pem = authority.pem;
  expect(await fetchBranch(repo, request)).toEqual({ kind: 'fetched' });
  // This server takes no push, but one gets as far as asking it.
  await expect(pushBranch(repo, request)).rejects.toThrow();
  expect(asked).toContain('/info/refs?service=git-receive-pack');
});

describeIf('engine', 'proxy.ca_file', () => {
  test("is trusted in a container, beside the image's own roots", async () => {
    const authority = companyAuthority();
    const p = project({
      runner: 'docker',
      agent: `node probe.js > ~/probe
        for file in /etc/ssl/certs/ca-certificates.crt $SSL_CERT_FILE $REQUESTS_CA_BUNDLE $PIP_CERT
        do grep -c BEGIN $file; done > ~/counts`,
      config: { proxy: { ca_file: authority.path } },
    });
    p.commit({ 'probe.js': PROBE, 'server.json': JSON.stringify(authority.server) });
    const task = await p.work('t');
    expect(textOf(p.homeFile(task, 'probe'))).toBe('node trusts, git trusts\n');
    const [own, ...bundles] = textOf(p.homeFile(task, 'counts')).trim().split('\n').map(Number);
    expect(bundles).toEqual([own + 1, own + 1, own + 1]);
  });

  test('is trusted in a build, whoever runs it, and outdates the image', async () => {
    const authority = companyAuthority();
    let pem: string | null = null;
    const { prepare, told, state, inside } = projectWith(
      'USER 77\nCOPY probe.js server.json /probe/\nRUN node /probe/probe.js',
      {
        'probe.js': PROBE,
        'server.json': JSON.stringify(authority.server),
        '.dockerignore': '.*',
      },
      { authorities: () => pem },
    );
    await prepare();
    expect(told('output')).toContain('node refuses, git refuses');

    pem = authority.pem;
    expect(await state()).toBe('outdated');
    await prepare();
    expect(told('output')).toContain('node trusts, git trusts');
    expect(await inside('process.env.SSL_CERT_FILE ?? null')).toBeNull();
  });
});
