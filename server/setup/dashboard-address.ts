export interface DashboardAddress {
  /** What a browser is sent to. */
  origin: string;
  /** What the daemon listens on. */
  port: number;
  /** The port in the settings. */
  wanted: number;
  isProxied: boolean;
}

export function describeDashboard({ origin, port, wanted, isProxied }: DashboardAddress): string {
  const proxy = isProxied
    ? `, from server.dashboard_url; its proxy must lead to 127.0.0.1:${port}`
    : '';
  const taken = wanted === 0 || wanted === port ? '' : ` (port ${wanted} was taken)`;
  return `${origin}${proxy}${taken}`;
}
