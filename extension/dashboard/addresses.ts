import type { PanelState } from '../../shared/webview-messages';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

/** The path that a panel shows, without its query and fragment. */
export function pathOf({ trail, at }: PanelState): string {
  return (trail[at] ?? '/').replace(/[?#].*/s, '');
}

/** Whether the panel is on one of the tabs of the page at `path`. */
export function isWithin(state: PanelState, path: string): boolean {
  return `${pathOf(state)}/`.startsWith(`${path}/`);
}

/** What an earlier version, or none, left for a restored panel is not to be relied on. */
export function asPanelState(saved: unknown): PanelState | null {
  const { project, trail, at } = (saved ?? {}) as Partial<PanelState>;
  if (typeof project !== 'string' || !Array.isArray(trail) || typeof at !== 'number') return null;
  return typeof trail[at] === 'string' ? { project, trail, at } : null;
}

/** A sign-in link through a tunnel, which keeps the dashboard's name and may have another port. */
export function throughTunnel(link: string, tunnel: string): string {
  const [url, end] = [new URL(link), new URL(tunnel)];
  if (LOOPBACK.includes(end.hostname) && end.pathname === '/') url.port = end.port;
  return url.href;
}
