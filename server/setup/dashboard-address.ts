import { Refusal } from '../../shared/refusal';
import { isOwnLoopback, LOOPBACK } from './listening';

export interface DashboardAddress {
  /** What a browser is sent to. */
  origin: string;
  /** What the daemon listens on. */
  port: number;
  /** The port in the settings. */
  wanted: number;
  isProxied: boolean;
  /** `server.host`, or loopback when that has a fault. */
  host: string;
  hostFault: Refusal | null;
}

export function describeDashboard(address: DashboardAddress): string {
  const { origin, port, wanted, isProxied, host } = address;
  const listening = isOwnLoopback(host) ? LOOPBACK : host.replace(/.*:.*/, '[$&]');
  const proxy = isProxied
    ? `, from server.dashboard_url; its proxy must lead to ${listening}:${port}`
    : '';
  const taken = wanted === 0 || wanted === port ? '' : ` (port ${wanted} was taken)`;
  return `${origin}${proxy}${taken}`;
}

/** Why this address will not do for members on other machines, or null. */
export function whyOutOfReach({ origin, isProxied, hostFault }: DashboardAddress): Refusal | null {
  if (hostFault !== null) return hostFault;
  if (origin.startsWith('https:')) return null;
  const message = isProxied
    ? "The dashboard's address is not https, so members' sign-ins cross the network unencrypted."
    : "The dashboard's address works only on the server itself, or through an SSH tunnel to it.";
  return new Refusal('dashboard_out_of_reach', message, {
    next: 'Put a reverse proxy with TLS in front of lazy, and name its address.',
    command: 'lazy config set server.dashboard_url https://HOST',
  });
}
