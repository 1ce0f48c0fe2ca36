import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type Docker from 'dockerode';
import { cacheFolder } from './cache';
import { connectTo } from './connect';
import { SEARCH_PATH } from './programs';

const DATA_IN_USE = 75;
const START_TIMEOUT_MS = 120_000;

/**
 * The first process of new network, mount and pid namespaces, so that when it ends the kernel
 * takes every process and mount with it. It stops dockerd when its stdin closes, which also
 * happens when the run is killed. The empty /run folders hide the machine's own containerd.
 */
const KEEPER = `
  set -e
  folder=$1 socket=$2
  exec 3<&0 >"$folder/dockerd.log" 2>&1
  ip link set lo up
  for run in /run/docker /run/containerd; do mkdir -p $run; mount -t tmpfs tmpfs $run; done
  dockerd --host "unix://$socket" --config-file "$folder/daemon.json" --data-root "$folder/data" \
    --pidfile /run/docker/dockerd.pid --exec-opt native.cgroupdriver=cgroupfs \
    --iptables=false --ip-masq=false --shutdown-timeout 2 &
  dockerd=$!
  (cat <&3; kill $dockerd) &
  wait $dockerd
  rmdir "$(dirname "$socket")"
`;
const UNSHARE = 'unshare --net --mount --propagation slave --pid --fork --kill-child --mount-proc';

/** An engine that can reach nothing. Runs that overlap each get a data folder of their own. */
export async function startPrivateDockerd() {
  // Not in the cache, whose path may be too long for a socket.
  const socketFolder = mkdtempSync(join(tmpdir(), 'lazy-engine-'));
  const removeSocketFolder = () => rmSync(socketFolder, { recursive: true, force: true });
  try {
    for (let slot = 0; ; slot++) {
      const folder = join(cacheFolder(), `engine-${slot}`);
      const dockerd = await startDockerdIn(folder, join(socketFolder, 'docker.sock'));
      if (dockerd) return { ...dockerd, stop: () => dockerd.stop().finally(removeSocketFolder) };
    }
  } catch (error) {
    removeSocketFolder();
    throw error;
  }
}

/** Null when another engine is using the folder. */
export async function startDockerdIn(folder: string, socket: string) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'daemon.json'), '{}');
  const lock = ['--nonblock', '--conflict-exit-code', `${DATA_IN_USE}`, join(folder, 'lock')];
  const keeper = spawn(
    'flock',
    [...lock, ...UNSHARE.split(' '), 'sh', '-c', KEEPER, 'keeper', folder, socket],
    // Detached, so that Ctrl-C reaches it only as the orderly end of its stdin.
    { env: { PATH: SEARCH_PATH }, stdio: ['pipe', 'ignore', 'pipe'], detached: true },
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
      const log = complaints || readFileSync(join(folder, 'dockerd.log'), 'utf8');
      throw new Error(`dockerd did not start:\n${log.slice(-1500)}`);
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
