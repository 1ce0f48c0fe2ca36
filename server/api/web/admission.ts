import type { IncomingHttpHeaders } from 'node:http';
import { DASHBOARD_HOSTNAME } from '../../../shared/dashboard-address';
import type { DashboardAddress } from '../../setup/dashboard-address';

export type Admission =
  /** `origin` is the dashboard's, as this browser sees it. */
  { outcome: 'admitted'; origin: string } | { outcome: 'wrong_host' | 'foreign_origin' };

/** What is decided about a request before its ticket or its cookie is looked at. */
export function admit(
  effect: 'reads' | 'may_change',
  headers: IncomingHttpHeaders,
  address: DashboardAddress,
): Admission {
  const origin = originFor(headers.host ?? '', address);
  if (origin === null) return { outcome: 'wrong_host' };
  if (effect === 'may_change' && !comesFrom(origin, headers)) return { outcome: 'foreign_origin' };
  return { outcome: 'admitted', origin };
}

/** The port may be any, since a tunnel or a proxy can stand in front on another. */
function originFor(host: string, { origin, isProxied }: DashboardAddress): string | null {
  const hostname = host.toLowerCase().replace(/:\d{1,5}$/, '');
  if (isProxied) return hostname === new URL(origin).hostname ? origin : null;
  if (hostname !== DASHBOARD_HOSTNAME || !URL.canParse(`http://${host}`)) return null;
  return new URL(`http://${host}`).origin;
}

/** SameSite is not enough: another port, or a subdomain, counts as the same site. */
function comesFrom(origin: string, headers: IncomingHttpHeaders): boolean {
  if (headers.origin !== undefined) return headers.origin === origin;
  // With neither header it is not a browser, and so holds nobody's cookie by accident.
  return [undefined, 'same-origin', 'none'].includes(headers['sec-fetch-site']);
}
