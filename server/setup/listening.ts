import { messageOf, Refusal } from '../../shared/refusal';
import type { Config } from '../config/schema';

export const LOOPBACK = '127.0.0.1';

const STAYS = 'so lazy listens on loopback only';

/** Whether this is an address that every daemon listens on. */
export function isOwnLoopback(address: string): boolean {
  return [LOOPBACK, '::1', `::ffff:${LOOPBACK}`].includes(address);
}

/** Why the daemon may not listen on `server.host`, or null. */
export function hostRefusal(
  { host, dashboard_url }: Pick<Config['server'], 'host' | 'dashboard_url'>,
  isTeam: () => boolean,
): Refusal | null {
  if (isOwnLoopback(host)) return null;
  if (!isTeam()) {
    return new Refusal(
      'host_needs_team',
      `server.host can be ${host} only for a team, and this project is not a team's, ${STAYS}.`,
      {
        next: 'Make it a team, or reach it from another machine through an SSH tunnel.',
        command: 'lazy team enable',
      },
    );
  }
  if (dashboard_url?.startsWith('https:')) return null;
  return new Refusal(
    'host_needs_https',
    `server.host can be ${host} only behind TLS, and server.dashboard_url is not an https address, ${STAYS}.`,
    {
      next: 'Put a reverse proxy with TLS in front of lazy, and name its address.',
      command: 'lazy config set server.dashboard_url https://HOST',
    },
  );
}

export function unusableHost(host: string, error: unknown): Refusal {
  return new Refusal(
    'host_unusable',
    `server.host is ${host}, which cannot be used (${messageOf(error)}), ${STAYS}.`,
    {
      next: 'Name an address of this machine, or restart the daemon once it has that one.',
      command: 'lazy config set server.host ADDRESS',
    },
  );
}

/**
 * What to listen on. Both loopback addresses are always covered: the dashboard's name may resolve
 * to either, and whoever held the other would get the cookie.
 */
export function addressesFor(host: string): string[] {
  if (/^[0:]+$/.test(host)) return [host];
  if (host === '0.0.0.0') return [host, '::1'];
  return isOwnLoopback(host) ? [LOOPBACK, '::1'] : [LOOPBACK, '::1', host];
}
