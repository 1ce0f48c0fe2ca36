import type { ForgeKind } from '../../../shared/forge';
import type { Forge } from './forge';
import type { ForgeSite } from './site';

/** Each is loaded when a project first uses it. */
const DRIVERS: Record<ForgeKind, (site: ForgeSite) => Promise<Forge>> = {
  github: async (site) => (await import('./github/github')).gitHubDriver(site),
  gitlab: async (site) => (await import('./gitlab/gitlab')).gitlabDriver(site),
  gitea: async (site) => (await import('./gitea/gitea')).giteaForge(site),
};

export function driverFor(kind: ForgeKind, site: ForgeSite): Promise<Forge> {
  return DRIVERS[kind](site);
}
