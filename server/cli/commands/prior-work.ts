import { outcomeText } from '../../../shared/prior-work';
import { paintStderr } from '../output/style';
import type { Session } from '../session';

/** Tells whoever has just made a task of others like it. */
export async function notePriorWork(session: Session, task: string): Promise<void> {
  // The task is made, so nothing may fail for want of a hint, as with an older daemon.
  const found = await session.call('lazy/tasks/related', { task }).catch(() => null);
  if (found === null || found.tasks.length === 0) return;
  const lines = found.tasks.flatMap((each) => [
    `  ${paintStderr('bold', each.task)} (${outcomeText(each)}) ${each.goal}`,
    ...(each.reason === null ? [] : [`    Reason: ${each.reason}`]),
  ]);
  process.stderr.write(`${['Prior work:', ...lines].join('\n')}\n`);
}
