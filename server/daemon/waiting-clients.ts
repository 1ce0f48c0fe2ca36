import { rmSync, writeFileSync } from 'node:fs';
import type { ProjectLayout } from '../home/layout';

/**
 * For the holder of the instance lock: runs work that grows with the store, and has clients wait it
 * out rather than take the silence for a hang.
 */
export function whileClientsWait<T>(layout: ProjectLayout, reason: string, work: () => T): T {
  writeFileSync(layout.waitReason, reason);
  try {
    return work();
  } finally {
    rmSync(layout.waitReason, { force: true });
  }
}
