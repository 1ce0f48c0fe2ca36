import { Family } from './family';
import { ProcessTable } from './process-table';
import type { Scratch } from './scratch';

/** Short, because a restarted daemon may be about to run another agent in the same worktree. */
const GRACE_MS = 500;

/** Ends every process that an environment started since `elder` did, and removes its folder. */
export async function cleanUp(scratch: Scratch, elder: number): Promise<void> {
  // A supervisor's own children are its to end even if they have shed their marks.
  const parent = elder === process.pid ? process.pid : undefined;
  await new Family(new ProcessTable(elder), { mark: scratch.markOfAll, parent }).end(GRACE_MS);
  scratch.remove();
}
