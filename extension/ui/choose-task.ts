import { type QuickPickItem, Uri, window } from 'vscode';
import type { TaskSummary } from '../../shared/protocol/tasks';
import { legalActions, type TaskAction } from '../../shared/task-actions';
import { ENDED } from '../../shared/task-status';
import type { App } from '../app';
import { fromPageUri } from '../commands/pages/uris';
import type { Project } from '../connection/project';
import { fromDiffUri } from '../diffs/uris';
import { isSameTask, type TaskRef } from '../task-ref';
import { tell } from './ask';
import { noProject } from './choose-project';
import { label } from './untrusted-text';

/** What VS Code hands a command: a reference, a tree's node, an editor's address, or nothing. */
export type TaskArgument = TaskRef | { ref: TaskRef } | Uri | undefined;

/** Which tasks to offer: those that allow an action, the open ones, or all. */
export type TaskChoice = TaskAction | 'open' | 'all';

export type TaskItem = QuickPickItem & { ref: TaskRef; task: TaskSummary };

/** The task that a command was called on, or one that the person picks. Null if they cancel. */
export async function chooseTask(
  app: App,
  given: TaskArgument,
  choice: TaskChoice = 'open',
): Promise<TaskRef | null> {
  const named = namedTask(app, given);
  if (named !== null) return named;
  if (app.projects.all.length === 0) throw noProject();
  const items = await taskItems(app, app.projects.all, choice);
  const purpose = choice === 'open' || choice === 'all' ? '' : ` to ${choice}`;
  if (items.length === 0) {
    tell(`There is no task${purpose}.`);
    return null;
  }
  const options = { placeHolder: `Choose a task${purpose}`, matchOnDetail: true };
  return (await window.showQuickPick(items, options))?.ref ?? null;
}

export function namedTask(app: App, given: TaskArgument): TaskRef | null {
  const named: Partial<TaskRef> | null | undefined =
    given instanceof Uri
      ? (fromDiffUri(given) ?? fromPageUri(app, given))
      : given && 'ref' in given
        ? given.ref
        : given;
  // A view's title hands over whichever row has the focus, which may be no task.
  const { project, task } = named ?? {};
  return typeof project === 'string' && typeof task === 'string' ? { project, task } : null;
}

/** The task under review comes first, then the most recently changed. */
export async function taskItems(
  app: App,
  projects: readonly Project[],
  choice: TaskChoice,
): Promise<TaskItem[]> {
  const lists = await Promise.all(
    projects.map(async (project) =>
      (await tasksOf(project, choice)).map((task) => ({
        label: task.code,
        description: label(projects.length > 1 ? `${task.status} · ${project.name}` : task.status),
        detail: label(task.goal),
        ref: { project: project.root, task: task.code },
        task,
      })),
    ),
  );
  const rank = ({ ref }: TaskItem): number => Number(isSameTask(ref, app.review.current));
  return lists
    .flat()
    .sort((a, b) => rank(b) - rank(a) || b.task.updatedAt.localeCompare(a.task.updatedAt));
}

async function tasksOf(project: Project, choice: TaskChoice): Promise<readonly TaskSummary[]> {
  if (choice === 'open') return project.tasks;
  const canBeEnded =
    choice === 'all' ||
    ENDED.some((status) => legalActions({ code: '', status, waiting: null }).includes(choice));
  const tasks =
    canBeEnded && project.state.kind !== 'down'
      ? await (await project.client()).all('lazy/tasks/list', { filter: 'all' })
      : project.tasks;
  return choice === 'all' ? tasks : tasks.filter(({ actions }) => actions.includes(choice));
}
