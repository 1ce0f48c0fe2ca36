import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type Docker from 'dockerode';
import { cacheFolder } from './cache';
import { connectTo } from './connect';
import { installMissing } from './debian-packages';
import { SEARCH_PATH } from './programs';

const DATA_IN_USE = 75;
const START_TIMEOUT_MS = 120_000;

/** dockerd starts itself twice for each container, and with these a start costs a third less. */
const FRUGAL_GO = { GOGC: '400', GOMAXPROCS: '1' };

/** The packages that each engine needs, by program, and the commands that end in serving it. */
const ENGINES = {
  docker: {
    packages: { dockerd: 'docker.io' },
    serve: `echo '{}' > "$folder/daemon.json"
      dockerd --host "unix://$socket" --config-file "$folder/daemon.json" --data-root "$folder/data" \
        --pidfile /run/docker/dockerd.pid --exec-opt native.cgroupdriver=cgroupfs \
        --iptables=false --ip-masq=false --shutdown-timeout 2`,
  },
  podman: {
    packages: { podman: 'podman', runc: 'runc', catatonit: 'catatonit', iptables: 'iptables' },
    // Docker takes a registry on loopback without TLS by itself. A container that is killed for its
    // memory leaves a file in the working folder.
    serve: `cd "$folder"
      printf '[[registry]]\\nlocation = "127.0.0.1"\\ninsecure = true\\n' > registries.conf
      export CONTAINERS_REGISTRIES_CONF="$folder/registries.conf"
      podman --root "$folder/data" --runtime runc --cgroup-manager cgroupfs \
        --events-backend file system service --time 0 "unix://$socket"`,
  },
};
export type EngineName = keyof typeof ENGINES;

/**
 * The first process of new network, mount and pid namespaces, so that when it ends the kernel
 * takes every process and mount with it. It stops the engine when its stdin closes, which also
 * happens when the run is killed. The empty /run folders hide the machine's own engines.
 */
const keeperOf = (name: EngineName) => `
  set -e
  folder=$1 socket=$2
  exec 3<&0 >"$folder/engine.log" 2>&1
  ip link set lo up
  for run in docker containerd containers libpod; do
    mkdir -p /run/$run
    mount -t tmpfs tmpfs /run/$run
  done
  ${ENGINES[name].serve} &
  engine=$!
  (cat <&3; kill $engine) &
  wait $engine
  rmdir "$(dirname "$socket")"
`;
const UNSHARE = 'unshare --net --mount --propagation slave --pid --fork --kill-child --mount-proc';

/** An engine that can reach nothing. Runs that overlap each get a data folder of their own. */
export async function startPrivateEngine(name: EngineName) {
  await installMissing({ ...ENGINES[name].packages, ip: 'iproute2' });
  // Not in the cache, whose path may be too long for a socket.
  const socketFolder = mkdtempSync(join(tmpdir(), 'lazy-engine-'));
  const removeSocketFolder = () => rmSync(socketFolder, { recursive: true, force: true });
  try {
    for (let slot = 0; ; slot++) {
      const folder = join(cacheFolder(), `${name}-${slot}`);
      const engine = await startEngineIn(name, folder, join(socketFolder, `${name}.sock`));
      if (engine) return { ...engine, stop: () => engine.stop().finally(removeSocketFolder) };
    }
  } catch (error) {
    removeSocketFolder();
    throw error;
  }
}

/** Null when another engine is using the folder. */
async function startEngineIn(name: EngineName, folder: string, socket: string) {
  mkdirSync(folder, { recursive: true });
  const lock = ['--nonblock', '--conflict-exit-code', `${DATA_IN_USE}`, join(folder, 'lock')];
  const keeper = spawn(
    'flock',
    [...lock, ...UNSHARE.split(' '), 'sh', '-c', keeperOf(name), 'keeper', folder, socket],
    // Detached, so that Ctrl-C reaches it only as the orderly end of its stdin.
    { env: { PATH: SEARCH_PATH, ...FRUGAL_GO }, stdio: ['pipe', 'ignore', 'pipe'], detached: true },
  );
  let complaints = '';
  keeper.stderr.on('data', (chunk) => (complaints += chunk));
  const ended = once(keeper, 'close');
  const end = async () => {
    keeper.stdin.destroy();
    await ended;
  };

  const host = `unix://${socket}`;
  const docker = connectTo(host);
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(await answers(docker))) {
    const hasEnded = await Promise.race([ended.then(() => true), setTimeout(50, false)]);
    if (keeper.exitCode === DATA_IN_USE) return null;
    if (hasEnded || Date.now() > deadline) {
      await end();
      const log = complaints || readFileSync(join(folder, 'engine.log'), 'utf8');
      throw new Error(`${name} did not start:\n${log.slice(-1500)}`);
    }
  }

  // A run that was killed leaves its containers in the data folder.
  await removeContainers(docker);
  return { host, stop: () => removeContainers(docker).finally(end) };
}

function answers(docker: Docker) {
  return docker.ping().then(
    () => true,
    () => false,
  );
}

async function removeContainers(docker: Docker) {
  const containers = await docker.listContainers({ all: true });
  // Settled, since one that is already being removed answers with an error.
  await Promise.allSettled(
    containers.map(({ Id }) => docker.getContainer(Id).remove({ force: true, v: true })),
  );
}
