import type { ForgeKind } from '../../../shared/forge';
import type { TestForge } from './test-forge';

const STARTERS: Record<ForgeKind, () => Promise<TestForge>> = {
  github: async () => (await import('./github/github')).startGitHub(),
  gitlab: async () => (await import('./gitlab/gitlab')).startGitLab(),
  gitea: async () => (await import('./gitea/gitea')).startGitea(),
};

export const TEST_FORGES = Object.keys(STARTERS) as ForgeKind[];

/** Start it in a `describeForge`, which skips the suite on a machine without Gitea. */
export function startForge(kind: ForgeKind): Promise<TestForge> {
  return STARTERS[kind]();
}
