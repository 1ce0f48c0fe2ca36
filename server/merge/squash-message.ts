import { plainText } from '../../shared/plain-text';
import type { Task } from '../store/task-table';

const TRAILER = 'Lazy-Task';

/** The goal and the agent's closing note, or the person's own message; then the reason. */
export function squashMessage(
  task: Pick<Task, 'id' | 'goal' | 'finalNote'>,
  given: { reason?: string | undefined; commitMessage?: string | undefined },
): string {
  const reason = given.reason?.trim() ? `Accepted: ${given.reason}` : '';
  const parts =
    given.commitMessage === undefined
      ? [task.goal, quoteTrailers(task.finalNote ?? ''), reason]
      : [given.commitMessage, reason];
  const paragraphs = parts.map((part) => plainText(part).trim()).filter((part) => part !== '');
  return `${[...paragraphs, `${TRAILER}: ${task.id}`].join('\n\n')}\n`;
}

/** Forges and tools read lines like these anywhere in a message, so an agent's are made inert. */
function quoteTrailers(text: string): string {
  return plainText(text).replace(/^[ \t]*(?=[A-Za-z]+(?:-[A-Za-z]+)+:|---)/gm, '> ');
}
