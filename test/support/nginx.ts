import { join } from 'node:path';
import { cached } from './test-engine/cache';
import { announce, findProgram, isRootOnDebian, runInstaller } from './test-engine/programs';

/** Why no nginx can run here, or null. It installs nothing: a run may have no use for one. */
export function whyNoNginx() {
  return findNginx() || isRootOnDebian()
    ? null
    : 'nginx is not installed. Put it on PATH, or name it in LAZY_TEST_NGINX.';
}

/** The path of the program. Debian's package is only unpacked, as installing it starts a service. */
export async function provideNginx() {
  const reason = whyNoNginx();
  if (reason !== null) throw new Error(reason);
  return findNginx() ?? join(await cached('nginx', unpackNginx), 'usr/sbin/nginx');
}

async function unpackNginx(folder: string) {
  announce('Unpacking nginx');
  const download = () => runInstaller('apt-get', ['download', 'nginx'], folder);
  // A new machine has no package lists, or ones that name a version that is gone.
  await download().catch(() => runInstaller('apt-get', ['update']).then(download, download));
  await runInstaller('sh', ['-c', 'dpkg-deb --extract nginx_*.deb .'], folder);
}

function findNginx() {
  return process.env.LAZY_TEST_NGINX || findProgram('nginx');
}
