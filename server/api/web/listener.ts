import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { DASHBOARD_HOSTNAME } from '../../../shared/dashboard-address';
import { messageOf, Refusal } from '../../../shared/refusal';
import type { ConfigFile } from '../../config/config-file';
import { errorCode } from '../../home/error-code';
import type { ProjectLayout } from '../../home/layout';
import type { Log } from '../../home/log';
import type { DashboardAddress } from '../../setup/dashboard-address';
import {
  addressesFor,
  hostRefusal,
  isOwnLoopback,
  LOOPBACK,
  unusableHost,
} from '../../setup/listening';
import { candidatePorts, keepPort } from './ports';

/** What a machine without IPv6 says. */
const NO_IPV6 = ['EADDRNOTAVAIL', 'EAFNOSUPPORT', 'EPROTONOSUPPORT'];

const SERVER_LIMITS = {
  // An app's script can plant cookies for the whole site, and must not lock the dashboard with them.
  maxHeaderSize: 1024 * 1024,
  // An upload to an app may take any length of time.
  requestTimeout: 0,
  headersTimeout: 60_000,
};

/** Anyone on the network may be connected, so nobody may hold much, or for long. */
const NETWORK_LIMITS = { maxHeaderSize: 64 * 1024, requestTimeout: 60_000, headersTimeout: 30_000 };

/** Marks the request that the doctor sends through the reverse proxy. */
export const PROBE_HEADER = 'x-lazy-probe';

export interface WebDoor {
  request(request: IncomingMessage, response: ServerResponse): Promise<void>;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void>;
}

interface Bound {
  port: number;
  /** Why `server.host` could not be listened on. */
  hostFault: Refusal | null;
}

/**
 * The dashboard's port, on loopback unless a team asks for more. What answers there is loaded at
 * the first request.
 */
export class WebListener {
  private servers: Server[] = [];
  private binding: { wanted: number; host: string; bound: Promise<Bound> } | null = null;
  private load: (() => Promise<WebDoor>) | null = null;
  private door: Promise<WebDoor> | null = null;
  private readonly probes = new Map<string, (request: IncomingMessage) => void>();

  constructor(
    private readonly layout: ProjectLayout,
    private readonly configFile: ConfigFile,
    private readonly log: Log,
    private readonly isTeam: () => boolean,
  ) {}

  /** Never fails or waits: everything but the dashboard works without a port. */
  start(load: () => Promise<WebDoor>): void {
    this.load = load;
    this.address().then(
      ({ hostFault }) => hostFault && this.log.info(hostFault.message),
      (error: unknown) => this.log.error('The dashboard has no port', error),
    );
  }

  /** Moves to another port or address first, if the settings have changed. */
  async address(): Promise<DashboardAddress> {
    const { server } = this.configFile.read().config;
    const { port: wanted, dashboard_url: proxy } = server;
    const refusal = hostRefusal(server, this.isTeam);
    const host = refusal === null ? server.host : LOOPBACK;
    if (this.binding?.wanted !== wanted || this.binding.host !== host) {
      const earlier = this.binding?.bound ?? Promise.resolve();
      const bind = (): Promise<Bound> => this.bindOrRetreat(wanted, host);
      this.binding = { wanted, host, bound: earlier.then(bind, bind) };
    }
    const { binding } = this;
    try {
      const { port, hostFault } = await binding.bound;
      return {
        origin: proxy ?? `http://${DASHBOARD_HOSTNAME}:${port}`,
        port,
        wanted,
        isProxied: proxy !== undefined,
        host: hostFault === null ? host : LOOPBACK,
        hostFault: refusal ?? hostFault,
      };
    } catch (error) {
      if (this.binding === binding) this.binding = null;
      throw new Refusal('no_dashboard_port', `The dashboard has no port: ${messageOf(error)}.`, {
        next: 'Let lazy listen on 127.0.0.1, or name another port in server.port.',
        files: [this.configFile.path],
      });
    }
  }

  /** Null while there is no port. The doctor says why. */
  async origin(): Promise<string | null> {
    try {
      return (await this.address()).origin;
    } catch (error) {
      if (error instanceof Refusal) return null;
      throw error;
    }
  }

  /** Shows `see` each request that has this mark. Returns what ends that. */
  watchFor(mark: string, see: (request: IncomingMessage) => void): () => void {
    this.probes.set(mark, see);
    return () => void this.probes.delete(mark);
  }

  /** Frees the port for the next daemon. Open WebSockets last until this one ends. */
  stop(): void {
    this.load = null;
    this.release();
  }

  private async bindOrRetreat(wanted: number, host: string): Promise<Bound> {
    try {
      return { port: await this.bind(wanted, host), hostFault: null };
    } catch (error) {
      if (isOwnLoopback(host)) throw error;
      return { port: await this.bind(wanted, LOOPBACK), hostFault: unusableHost(host, error) };
    }
  }

  private async bind(wanted: number, host: string): Promise<number> {
    let failure: unknown;
    for (const candidate of candidatePorts(this.layout, wanted)) {
      this.release();
      if (this.load === null) throw new Error('the daemon is stopping');
      try {
        let port = candidate;
        for (const address of addressesFor(host)) {
          port = await this.listen(address, port).catch((error: unknown) => {
            if (address === '::1' && NO_IPV6.includes(errorCode(error) ?? '')) return port;
            throw error;
          });
        }
        this.keep(wanted, port);
        return port;
      } catch (error) {
        failure = error;
      }
    }
    this.release();
    throw failure;
  }

  private keep(wanted: number, port: number): void {
    try {
      keepPort(this.layout, { wanted, port });
    } catch (error) {
      this.log.error("The dashboard's port could not be recorded", error);
    }
  }

  private async listen(host: string, port: number): Promise<number> {
    const limits = isOwnLoopback(host) ? SERVER_LIMITS : NETWORK_LIMITS;
    const server = createServer(limits, (request, response) =>
      this.pass(request, (door) => door.request(request, response)),
    );
    server.on('upgrade', (request, socket, head) => {
      socket.on('error', () => socket.destroy());
      this.pass(request, (door) => door.upgrade(request, socket, head));
    });
    await once(server.listen({ host, port }), 'listening');
    this.servers.push(server);
    return (server.address() as AddressInfo).port;
  }

  private pass(request: IncomingMessage, use: (door: WebDoor) => Promise<void>): void {
    if (this.load === null) return void request.socket.destroy();
    this.probes.get(String(request.headers[PROBE_HEADER]))?.(request);
    this.door ??= this.load();
    this.door.then(use).catch((error: unknown) => {
      this.log.error('A request to the dashboard failed', error);
      request.socket.destroy();
    });
  }

  private release(): void {
    for (const server of this.servers.splice(0)) server.close().closeAllConnections();
  }
}
