import { readFileSync } from 'node:fs';
import { ForksPoolWorker, type PoolRunnerInitializer } from 'vitest/node';

const MOST_RESIDENT_KB = 280 * 1024;

/**
 * On Linux, starting a program copies the starter's page tables. A worker that has handled large
 * buffers keeps their memory, and would pay five times as much for every git that it runs after.
 */
class LeanWorker extends ForksPoolWorker {
  override readonly name = 'lean-forks';

  canReuse() {
    if (process.platform !== 'linux') return true;
    const status = readFileSync(`/proc/${this.fork.pid}/status`, 'utf8');
    return Number(/^VmRSS:\s*(\d+)/m.exec(status)?.[1]) < MOST_RESIDENT_KB;
  }
}

/** Vitest's own processes, each replaced between two files once it has grown large. */
export const leanWorkers: PoolRunnerInitializer = {
  name: 'lean-forks',
  createPoolWorker: (options) => new LeanWorker(options),
};
