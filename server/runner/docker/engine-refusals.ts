import { Refusal, type Remedy } from '../../../shared/refusal';
import type { EngineType } from './engine';
import type { Candidate } from './engine-candidates';

/** Why a candidate cannot be used. */
export type Failure = Candidate &
  (
    | { cause: 'absent' | 'permission' | 'remote' | 'bad_address' }
    | { cause: 'silent'; detail: string }
    | { cause: 'not_podman'; name: string }
  );

export function refusalFor(failure: Failure, type: EngineType): Refusal {
  const { host, namedBy } = failure;
  const where = namedBy === null ? host : `${host} (from ${namedBy})`;
  const repoint = `Point ${namedBy ?? 'DOCKER_HOST'} at an engine on this machine`;
  const restart = 'lazy daemon restart';
  switch (failure.cause) {
    case 'absent':
    case 'silent': {
      const detail = failure.cause === 'silent' ? failure.detail : 'there is no such socket';
      const start = howToStart(host, type);
      const otherwise =
        namedBy === null ? '' : ` If ${namedBy} is out of date, correct it and run "${restart}".`;
      return new Refusal('engine_not_running', `No engine answers at ${where}: ${detail}.`, {
        ...start,
        next: start.next + otherwise,
      });
    }
    case 'permission':
      return new Refusal('engine_permission_denied', `You may not use the engine at ${where}.`, {
        ...(host.includes('podman')
          ? {
              next: "Start Podman's socket for your own user.",
              command: 'systemctl --user enable --now podman.socket',
            }
          : {
              next: `Join the docker group, log out and in again, then run "${restart}".`,
              command: 'sudo usermod -aG docker "$USER"',
            }),
      });
    case 'remote':
      return new Refusal(
        'engine_remote',
        `The engine at ${where} is on another machine, so it cannot mount this one's folders.`,
        { next: `${repoint}, or run lazy on that machine.`, command: restart },
      );
    case 'bad_address':
      return new Refusal('engine_bad_address', `${where} is not a unix:// or tcp:// address.`, {
        next: `${repoint}, such as unix:///var/run/docker.sock, then restart the daemon.`,
        command: restart,
      });
    case 'not_podman':
      return new Refusal(
        'engine_wrong_type',
        `runner.type is "podman", but the engine at ${where} is ${failure.name}.`,
        { next: 'Set CONTAINER_HOST to the socket of Podman, or set runner.type to "docker".' },
      );
  }
}

export function noEngineFound(type: EngineType, tried: string[]): Refusal {
  const wanted = type === 'podman' ? 'Podman' : 'Docker or Podman';
  return new Refusal('engine_not_found', `Found no socket of ${wanted}.`, {
    next:
      `Install ${wanted} and start it (Podman needs "systemctl --user enable --now ` +
      `podman.socket" or "podman machine start"), or set DOCKER_HOST and run ` +
      `"lazy daemon restart". Looked at: ` +
      `${tried.join(', ') || 'nothing'}.`,
    command: 'lazy doctor',
  });
}

function howToStart(host: string, type: EngineType): Remedy {
  const start = (name: string, command: string): Remedy => ({ next: `Start ${name}.`, command });
  const isMac = process.platform === 'darwin';
  if (host.includes('colima')) return start('Colima', 'colima start');
  if (host.includes('orbstack')) return start('OrbStack', 'orb start');
  if (type === 'podman' || host.includes('podman')) {
    return start('Podman', isMac ? 'podman machine start' : 'systemctl --user start podman.socket');
  }
  if (isMac) return start('Docker', 'open -a Docker');
  if (host.includes('/desktop/')) {
    return start('Docker Desktop', 'systemctl --user start docker-desktop');
  }
  if (host.includes('/run/user/')) return start('Docker', 'systemctl --user start docker');
  return start('Docker', 'sudo systemctl start docker');
}
