import type { TaskSummary } from '../../../shared/protocol/tasks';
import { Refusal } from '../../../shared/refusal';
import type { Session } from '../session';

export type TaskFilter = (task: TaskSummary) => boolean;

/** Keeps the tasks that land on `parent`, which is a task or a branch. */
export async function childrenOf(session: Session, parent?: string): Promise<TaskFilter> {
  if (parent === undefined) return () => true;
  try {
    const { code } = await session.call('lazy/tasks/get', { task: parent });
    return (task) => task.parent === code;
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'task_not_found') throw error;
    const branch = parent.replace(/^refs\/heads\//, '');
    const isChild: TaskFilter = ({ target }) => target === branch;
    if ((await listTasks(session, 'open')).some(isChild)) return isChild;
    throw error;
  }
}

/** Every name is looked up first, so that a slip in the last one is caught before any starts. */
export async function codesOf(session: Session, names: readonly string[]): Promise<string[]> {
  const codes = new Set<string>();
  for (const task of names) codes.add((await session.call('lazy/tasks/get', { task })).code);
  return [...codes];
}

export async function listTasks(
  session: Session,
  filter: 'open' | 'blocked',
): Promise<TaskSummary[]> {
  return session.all('lazy/tasks/list', { filter });
}
