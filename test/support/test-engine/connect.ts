import Docker from 'dockerode';

/** `host` is a DOCKER_HOST value. Every option is given, or dockerode would read the machine's. */
export function connectTo(host: string) {
  if (host.startsWith('unix://')) {
    const socketPath = host.slice('unix://'.length);
    return new Docker({ socketPath, host: undefined, protocol: 'http' });
  }
  const { hostname, port } = new URL(host);
  return new Docker({ host: hostname, port, protocol: 'http' });
}
