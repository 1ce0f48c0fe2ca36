import { formatMib, LIMITS } from '../../../shared/limits';
import { Refusal } from '../../../shared/refusal';
import { READING_KINDS } from '../../../shared/turn';
import { changedFiles } from '../../git/diff';
import type { Repository } from '../../git/repository';
import { bulletList, quotedName } from '../../review/patterns/file-list';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import type { ChangeRange } from '../../tasks/change-range';
import { fill } from '../../turns/compose-prompt';
import changedFilesSection from './prompts/changed-files.md?raw';
import lastReplySection from './prompts/last-reply.md?raw';

const RECORD_READ = { total: 400_000, perEntry: 20_000 };

/** The files that a task changed and what its agent last said, for a new task's prompt. */
export async function describeEarlierWork(
  { store, repository }: { store: Store; repository: Repository },
  task: Task,
  range: ChangeRange | null,
): Promise<string> {
  const sections: string[] = [];
  const changes = range === null ? [] : await changedFiles(repository, range.from, range.to);
  if (range !== null && changes.length > 0) {
    const files = bulletList(changes.map(({ path, status }) => `${quotedName(path)} (${status})`));
    sections.push(fill(changedFilesSection, { ...range, files }));
  }
  const reply = lastReply(store, task);
  if (reply !== '') sections.push(fill(lastReplySection, { reply: quoted(reply) }));
  return sections.join('\n');
}

/** A person's words, then what lazy adds to them. */
export function withContext(prompt: string, context: string): string {
  const whole = [prompt.trimEnd(), context.trim()].filter((part) => part !== '').join('\n\n');
  if (Buffer.byteLength(whole) <= LIMITS.text) return whole;
  const message = `With the earlier task's work added, the prompt is over the limit of ${formatMib(LIMITS.text)}.`;
  throw new Refusal('prompt_too_long', message, { next: 'Give a shorter one with --prompt.' });
}

export function quoted(text: string): string {
  return text.trim().replace(/^/gm, '> ');
}

/** The answer to a nudge or a sync says little alone, so it comes with the work turn's before it. */
function lastReply(store: Store, task: Task): string {
  const replies = store.turns
    .recent(task.id, RECORD_READ)
    .filter(({ role, kind }) => role === 'agent' && !READING_KINDS.includes(kind))
    .filter(({ content }) => content.trim() !== '');
  const lastWork = replies.findLastIndex(({ kind }) => kind === 'work');
  return replies
    .slice(lastWork)
    .map(({ content }) => content.trim())
    .join('\n\n');
}
