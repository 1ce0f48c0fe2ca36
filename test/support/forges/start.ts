import type { ForgeKind } from '../../../shared/forge';
import type { TestForge } from './test-forge';

const STARTERS: Partial<Record<ForgeKind, () => Promise<TestForge>>> = {
  // github

  // gitlab

  // gitea
};

export const TEST_FORGES = Object.keys(STARTERS) as ForgeKind[];

export function startForge(kind: ForgeKind): Promise<TestForge> {
  return STARTERS[kind]!();
}
