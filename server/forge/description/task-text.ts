import { createHash } from 'node:crypto';
import type { TaskId } from '../../../shared/ids';
import type { Masker } from '../../../shared/masker';
import { cutTo, plainText } from '../../../shared/plain-text';
import { SECTION_TITLES } from '../../../shared/task-words';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { inertTitle } from './inert';
import { SECTION_CHARACTERS } from './section';

export interface TextCollaborators {
  store: Store;
  maskerOf: (task: TaskId) => Masker;
}

/** Every forge takes 255, and some count a draft's prefix. */
const TITLE_CHARACTERS = 240;

export function defaultTitle({ store, maskerOf }: TextCollaborators, task: Task): string {
  const [subject = ''] = maskerOf(task.id).text(plainText(task.goal)).trim().split('\n');
  const fromGoal = cutTo(inertTitle(subject.slice(0, 2 * TITLE_CHARACTERS)), TITLE_CHARACTERS);
  return store.submissions.get(task.id).title ?? (fromGoal || task.code);
}

/** What lazy's section says, masked but not yet inert, with a hash that tells when it changes. */
export function sectionText(
  { store, maskerOf }: TextCollaborators,
  task: Task,
): { text: string; hash: string } {
  const sections = store.reports.latest(task.id)?.sections ?? [];
  // It reads past the cut, so that a value which lies across the cut is still whole when masked.
  const reply = (): string | null => store.turns.lastWorkReply(task.id, 2 * SECTION_CHARACTERS);
  const parts = [
    ['Goal', task.goal],
    ['Summary', task.finalNote ?? (sections.length > 0 ? null : reply())],
    ...sections.map(({ kind, body }) => [SECTION_TITLES[kind], body]),
  ];
  const written = parts.flatMap(([title, body]) =>
    body?.trim() ? `### ${title}\n\n${body.trim()}` : [],
  );
  const text = maskerOf(task.id).text(plainText(written.join('\n\n')));
  return { text, hash: createHash('sha256').update(text).digest('hex') };
}
