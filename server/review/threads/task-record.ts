import { fenced, quoted } from '../../../shared/markdown-blocks';
import { cutTo } from '../../../shared/plain-text';
import { endingText } from '../../../shared/task-ending';
import { ENDED } from '../../../shared/task-status';
import { listCommits } from '../../git/diff';
import type { Repository } from '../../git/repository';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { type ChangeRange, changeRange } from '../../tasks/change-range';
import { actorFields } from '../../tasks/summary';
import { fill } from '../../turns/compose-prompt';
import { patchStart } from '../diff/patch-start';
import type { ThreadCollaborators } from './positions';
import recordSection from './prompts/record.md?raw';

/** Small beside a model's context, whatever the size of the task. */
const MOST = {
  commits: 100,
  diffBytes: 100_000,
  raisedItems: 50,
  raisedCharacters: 1000,
  outcomeCharacters: 10_000,
};

/** What an agent that did not do the work is told of it, beside the task's turns. */
export async function taskRecord(
  { store, repository }: ThreadCollaborators,
  task: Task,
): Promise<string> {
  const range = await changeRange(repository, task);
  const commits = range ? await listCommits(repository, range.from, range.to, MOST.commits) : [];
  const diff = range ? await diffOf(repository, range) : '';
  const raised = store.raised
    .ofTask(task.id)
    .slice(-MOST.raisedItems)
    .map(({ content }) => quoted(content.slice(0, MOST.raisedCharacters)));
  return fill(recordSection, {
    outcome: outcomeOf(store, task),
    raised: raised.join('\n\n') || 'None.',
    commits:
      commits.map(({ id, subject }) => `- ${id.slice(0, 7)} ${subject}`).join('\n') || 'None.',
    diff: diff === '' ? 'None.' : fenced(diff),
  });
}

function outcomeOf(store: Store, { id }: Task): string {
  const last = store.tasks.history(id).at(-1);
  if (last === undefined || !ENDED.includes(last.to)) return 'The task is still open.';
  const ending = endingText({ reason: last.reason, ...actorFields(last.actor) });
  return quoted(cutTo(ending || last.to, MOST.outcomeCharacters));
}

async function diffOf(repository: Repository, range: ChangeRange): Promise<string> {
  const { text, isCut } = await patchStart(repository, range, MOST.diffBytes);
  return isCut ? `${text}\n[cut: the diff goes on]` : text;
}
