import type { IncomingHttpHeaders } from 'node:http';
import { upgrade } from 'undici';
import { oneLine } from '../../../shared/plain-text';
import { messageOf } from '../../../shared/refusal';
import { newSecret } from '../../home/random-secret';
import { type NetworkSettings, projectDispatchers } from '../../proxy/project-dispatchers';
import type { DashboardAddress } from '../../setup/dashboard-address';
import { type Finding, ok, warning } from '../../setup/finding';
import { admit } from './admission';
import { isTrustedProxy } from './client-address';
import { PROBE_HEADER, type WebListener } from './listener';

const PATIENCE_MS = 10_000;
/** What the probe says of itself. The range is kept for documentation, so it is nobody's. */
export const CLAIMED_ADDRESS = '198.51.100.1';
const ANSWERED_ELSEWHERE = 'the proxy itself, or another server, answered it';

/** The probe, as it came out of the proxy. */
export interface Arrived {
  peer: string | undefined;
  headers: IncomingHttpHeaders;
}

/** Asks for a WebSocket at `dashboard_url`, as a member would, and looks at what arrives here. */
export async function checkProxy(
  project: NetworkSettings & { web: WebListener },
): Promise<Finding> {
  const { web, configFile } = project;
  const address = await web.address();
  const mark = newSecret();
  const arrivals: Arrived[] = [];
  const stopWatching = web.watchFor(mark, ({ socket, headers }) =>
    arrivals.push({ peer: socket.remoteAddress, headers }),
  );
  // The daemon refuses it, as it has no token. That it arrives is all that counts.
  const outcome = await ask(project, address.origin, mark).catch(causeOf).finally(stopWatching);
  const [arrived] = arrivals;
  if (arrived !== undefined)
    return judgeProxy(arrived, address, configFile.read().config.server.trusted_proxies);
  return warning(`A request to ${address.origin} did not reach this daemon: ${outcome}.`, {
    next: `Check that the proxy runs and leads to port ${address.port}. A certificate from your own authority needs proxy.ca_file. If the server cannot reach its own name, try the address from another machine.`,
  });
}

export function judgeProxy(
  { peer, headers }: Arrived,
  address: DashboardAddress,
  trustedProxies: readonly string[],
): Finding {
  if (admit('reads', headers, address).outcome !== 'admitted') {
    return warning('The proxy changes the Host header, so lazy refuses every request.', {
      next: 'Have it pass the header on. In nginx: proxy_set_header Host $host;',
    });
  }
  if (headers.upgrade !== 'websocket' || !/\bupgrade\b/i.test(headers.connection ?? '')) {
    return warning('The proxy does not carry WebSockets, so no client can connect.', {
      next: 'Have it use HTTP/1.1, and pass the Upgrade and Connection headers on.',
    });
  }
  const shared = "so one client's failed sign-ins would make everyone wait";
  if (!isTrustedProxy(peer, trustedProxies)) {
    return warning(`The proxy, at ${peer}, is not in server.trusted_proxies, ${shared}.`, {
      next: 'Add its address to that list in lazy.toml.',
    });
  }
  const forwardedFor = headers['x-forwarded-for'];
  const next = 'Have it set the header. In nginx: proxy_set_header X-Forwarded-For $remote_addr;';
  if (forwardedFor === undefined)
    return warning(`The proxy sends no X-Forwarded-For, ${shared}.`, { next });
  if (String(forwardedFor).endsWith(CLAIMED_ADDRESS)) {
    return warning(
      "The proxy passes a client's own X-Forwarded-For on, so a client can dodge the limit on failed sign-ins.",
      { next },
    );
  }
  const detail = `${address.origin} leads here, carries WebSockets and names its clients`;
  return ok(detail);
}

async function ask(project: NetworkSettings, origin: string, mark: string): Promise<string> {
  const dispatcher = projectDispatchers(project)(origin);
  try {
    const { socket } = await upgrade(`${origin}/rpc`, {
      dispatcher,
      protocol: 'websocket',
      headers: { [PROBE_HEADER]: mark, 'x-forwarded-for': CLAIMED_ADDRESS },
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    socket.destroy();
    return ANSWERED_ELSEWHERE;
  } finally {
    await dispatcher.destroy();
  }
}

function causeOf(error: unknown): string {
  const cause = oneLine(messageOf(error));
  // undici's words for any answer but 101.
  return cause === 'bad upgrade' ? ANSWERED_ELSEWHERE : cause || 'nothing answers there';
}
