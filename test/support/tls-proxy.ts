// Nothing here imports vitest, so that scripts and the extension-host suite can use it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { provideNginx } from './nginx';
import type { driveProject } from './project-driver';

export type TlsProxy = Awaited<ReturnType<typeof startTlsProxy>>;

type Project = Pick<ReturnType<typeof driveProject>, 'lazy' | 'layout' | 'configure'>;

const TEMPORARY_PATHS = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];

/**
 * nginx in front of a project's daemon, configured as the docs say, with a certificate from an
 * authority of its own. It sets `server.dashboard_url`. For `describeIf('nginx', …)`; the caller
 * stops it. A Node process trusts it through `NODE_EXTRA_CA_CERTS=caFile`.
 */
export async function startTlsProxy(p: Project, { hostname = '127.0.0.1' } = {}) {
  const program = await provideNginx();
  await p.lazy('daemon', 'start');
  const daemonPort = Number.parseInt(readFileSync(p.layout().dashboardPort, 'utf8'));
  const folder = mkdtempSync(join(tmpdir(), 'lazy-test-nginx-'));
  makeCertificates(folder, hostname);

  for (;;) {
    const port = await freePort();
    const site = documentedSite({
      'listen 443': `listen 127.0.0.1:${port}`,
      '/etc/letsencrypt/live/lazy.example.com': folder,
      'lazy.example.com': hostname,
      '127.0.0.1:26024': `127.0.0.1:${daemonPort}`,
    });
    const end = await runNginx(program, folder, site);
    if (end === 'port_taken') continue;

    const origin = `https://${hostname}:${port}`;
    p.configure({ server: { dashboard_url: origin } });
    const read = (name: string) => readFileSync(join(folder, name), 'utf8');
    return {
      origin,
      port,
      daemonPort,
      caFile: join(folder, 'ca.pem'),
      ca: read('ca.pem'),
      /** For another server of the test's, which the same authority then vouches for. */
      certificate: { key: read('privkey.pem'), cert: read('fullchain.pem') },
      async stop() {
        await end();
        rmSync(folder, { recursive: true, force: true });
      },
    };
  }
}

/** The very text that an admin copies, so that it cannot stop working unnoticed. */
function documentedSite(replacements: Record<string, string>) {
  const page = readFileSync(resolve(import.meta.dirname, '../../docs/team-setup.md'), 'utf8');
  let site = /^```nginx\n(.*?)^```/ms.exec(page)?.[1] ?? '';
  for (const [printed, ours] of Object.entries(replacements)) {
    if (!site.includes(printed)) throw new Error(`The nginx block in the docs lacks "${printed}".`);
    site = site.replaceAll(printed, ours);
  }
  return site;
}

function makeCertificates(cwd: string, hostname: string) {
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2';
  const names = `subjectAltName=DNS:${hostname},DNS:localhost,IP:127.0.0.1`;
  for (const words of [
    `${request} -keyout ca.key -out ca.pem -subj /CN=Tests`,
    `${request} -keyout privkey.pem -out fullchain.pem -subj /CN=lazy -CA ca.pem -CAkey ca.key -addext ${names} -addext basicConstraints=CA:FALSE`,
  ]) {
    const env = { PATH: process.env.PATH };
    execFileSync('openssl', words.split(' '), { cwd, env, stdio: 'pipe' });
  }
}

/** nginx cannot be asked for any port, so another program may take this one first. */
async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Gives what ends it, once it listens. */
async function runNginx(program: string, folder: string, site: string) {
  const file = join(folder, 'nginx.conf');
  writeFileSync(
    file,
    `daemon off; master_process off; pid nginx.pid; error_log stderr notice;
events {}
http {
access_log off;
${TEMPORARY_PATHS.map((name) => `${name}_temp_path ${name};`).join('\n')}
${site}}
`,
  );
  const child = spawn(program, ['-p', folder, '-c', file, '-e', 'stderr'], {
    env: {},
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const kill = () => void child.kill('SIGKILL');
  process.once('exit', kill);
  const closed = once(child, 'close').finally(() => process.off('exit', kill));

  let said = '';
  const listens = await new Promise<boolean>((done, fail) => {
    child.stderr.on('data', (chunk) => {
      said += chunk;
      // It names its event method after it has opened its ports.
      if (said.includes('event method')) done(true);
    });
    closed.then(() => done(false), fail);
  });
  if (!listens) {
    if (said.includes('Address already in use')) return 'port_taken';
    throw new Error(`nginx did not start:\n${said}`);
  }
  return async () => {
    kill();
    await closed;
  };
}
