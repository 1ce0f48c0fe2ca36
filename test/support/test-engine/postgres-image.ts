import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { createReadStream, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type Docker from 'dockerode';
import { messageOf } from '../../../shared/refusal';
import { cached, whileLocked } from './cache';
import { announce, isRootOnDebian, runInstaller, SEARCH_PATH } from './programs';
import { build, finished, hasImage } from './test-images';

/** As in the official image: it starts as root, takes over its volume, and becomes `postgres`. */
const ENTRYPOINT = [
  'set -e',
  'if [ "$(id -u)" = 0 ]; then mkdir -p /run/postgresql',
  'chown -R postgres: "$PGDATA" /run/postgresql',
  'chmod 700 "$PGDATA"',
  'exec setpriv --reuid postgres --regid postgres --clear-groups sh /entrypoint "$@"',
  'fi',
  '[ -s "$PGDATA/PG_VERSION" ] || initdb --auth trust --no-sync --no-locale',
  'exec "$@"',
].join('; ');

const LAST_STEPS = [
  'ENV PGDATA=/data PGHOST=127.0.0.1 PGUSER=postgres',
  'RUN id postgres || { echo postgres:x:999:999::/data: >> /etc/passwd; echo postgres:x:999: >> /etc/group; }',
  `RUN echo '${ENTRYPOINT}' > /entrypoint`,
  'VOLUME /data',
  'ENTRYPOINT ["sh", "/entrypoint"]',
  'CMD ["postgres"]',
];
const linkPrograms = (root: string) => `ln -s ${root}/usr/lib/postgresql/*/bin/* /usr/local/bin/`;

/** The base image has these, or (LLVM, for JIT) they are large and never loaded. */
const LEFT_OUT = /^lib(?:c6|gcc-s|stdc\+\+|llvm)/;

/** The base image with Debian's PostgreSQL, so that it serves as a sidecar and for an agent. */
export async function providePostgresImage(docker: Docker, baseImage: string) {
  const recipe = createHash('sha256').update(JSON.stringify([baseImage, LAST_STEPS]));
  const tag = recipe.digest('hex').slice(0, 12);
  const name = `lazy-test-postgres:${tag}`;
  if (await hasImage(docker, name)) return name;

  if (!isRootOnDebian()) {
    await build(docker, name, [
      `FROM ${baseImage}`,
      'RUN apt-get update && apt-get install --yes --no-install-recommends postgresql',
      `RUN ${linkPrograms('')}`,
      ...LAST_STEPS,
    ]);
    return name;
  }
  const folder = await cached(`postgres-${tag}`, (folder) => packContext(folder, baseImage));
  announce(`Building ${name}`);
  const context = createReadStream(join(folder, 'context.tar'));
  const options = { t: name, networkmode: 'none', forcerm: true };
  await finished(docker, await docker.buildImage(context, options));
  return name;
}

/** Unpacking the packages takes seconds, where installing them would take a minute. */
async function packContext(folder: string, baseImage: string) {
  announce("Fetching Debian's PostgreSQL (once)");
  await whileLocked('apt', () =>
    // One unreachable third-party source fails the update, yet Debian's own lists are fetched.
    runInstaller('apt-get', ['update']).catch((error) => announce(messageOf(error))),
  );
  const server = dependenciesOf(['postgresql']).find((name) => /^postgresql-\d+$/.test(name))!;
  const packages = new Set([server, server.replace('-', '-client-')]);
  for (let known = 0; known < packages.size;) {
    const added = [...packages].slice(known);
    known = packages.size;
    for (const name of dependenciesOf(added)) {
      if (name.startsWith('lib') && !LEFT_OUT.test(name)) packages.add(name);
    }
  }
  await runInstaller('apt-get', ['download', ...packages], folder);
  for (const file of readdirSync(folder)) {
    await runInstaller('dpkg-deb', ['--extract', file, 'root'], folder);
    rmSync(join(folder, file));
  }
  const dockerfile = [
    `FROM ${baseImage}`,
    'COPY root /opt/postgres',
    `RUN ${linkPrograms('/opt/postgres')} && ldconfig $(find /opt/postgres -type d -name '*-linux-gnu')`,
    ...LAST_STEPS,
  ];
  writeFileSync(join(folder, 'Dockerfile'), dockerfile.join('\n'));
  await runInstaller('tar', ['-cf', 'context.tar', 'Dockerfile', 'root'], folder);
  rmSync(join(folder, 'root'), { recursive: true });
}

function dependenciesOf(packages: string[]) {
  const listing = execFileSync('apt-cache', ['depends', '--important', ...packages], {
    env: { PATH: SEARCH_PATH },
    encoding: 'utf8',
  });
  return [...listing.matchAll(/Depends: ([a-z\d]\S*)/g)].map(([, name]) => name);
}
