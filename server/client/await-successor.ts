import { setTimeout as delay } from 'node:timers/promises';
import type { ProjectLayout } from '../home/layout';
import { connectIfRunning } from './connect';

/** Longer than a shutdown may take. */
const PATIENCE_MS = 40_000;
const RETRY_MS = 100;

/**
 * Waits for the daemon that another client is about to start, since starting one from here could
 * bring the older version back. Resolves without it too, once that client must have given up.
 */
export async function awaitSuccessor(layout: ProjectLayout): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    const found = await connectIfRunning(layout);
    found?.client.close();
    if (found !== null) return;
    await delay(RETRY_MS);
  }
}
