import { type QuickPickItem, Uri, window } from 'vscode';
import type { TaskSummary } from '../../shared/protocol/tasks';
import { legalActions, type TaskAction } from '../../shared/task-actions';
import { ENDED } from '../../shared/task-status';
import type { App } from '../app';
import { fromPageUri } from '../commands/pages/uris';
import type { Project } from '../connection/project';
import { fromDiffUri } from '../diffs/uris';
import { taskLook } from '../sidebar/tasks/task-look';
import { type Page, readPages } from '../sidebar/tree/reading';
import { dotted } from '../sidebar/tree/row';
import { isSameTask, type TaskRef } from '../task-ref';
import { tell } from './ask';
import { noProject } from './choose-project';
import { label } from './untrusted-text';

/** What VS Code hands a command: a reference, a tree's node, an editor's address, or nothing. */
export type TaskArgument = TaskRef | { ref: TaskRef } | Uri | undefined;

/** Which tasks to offer: those that allow an action, the open ones, or all. */
export type TaskChoice = TaskAction | 'open' | 'all';

export type TaskItem = QuickPickItem & { ref: TaskRef; task: TaskSummary };

/** Narrows a choice by something that only the daemon can say of each task. */
export interface TaskFilter {
  /** Follows "Choose a task to". */
  purpose: string;
  allows: (ref: TaskRef) => Promise<boolean>;
}

const OLDER = { label: '$(history) Include Older Tasks…', alwaysShow: true, ref: null };

/** The task that a command was called on, or one that the person picks. Null if they cancel. */
export async function chooseTask(
  app: App,
  given: TaskArgument,
  choice: TaskChoice = 'open',
  filter?: TaskFilter,
): Promise<TaskRef | null> {
  const named = namedTask(app, given);
  if (named !== null) return named;
  if (app.projects.all.length === 0) throw noProject();
  const verb = filter?.purpose ?? choice;
  const purpose = verb === 'open' || verb === 'all' ? '' : ` to ${verb}`;
  for (let pages = 1; ; pages *= 5) {
    const { items: all, hasOlder } = await taskItems(app, app.projects.all, choice, pages);
    const allowed = await Promise.all(all.map(async ({ ref }) => filter?.allows(ref) ?? true));
    const items = all.filter((_, index) => allowed[index]);
    if (items.length === 0 && !hasOlder) {
      tell(`There is no task${purpose}.`);
      return null;
    }
    const options = { placeHolder: `Choose a task${purpose}`, matchOnDetail: true };
    const picked = await window.showQuickPick([...items, ...(hasOlder ? [OLDER] : [])], options);
    if (picked !== OLDER) return picked?.ref ?? null;
  }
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

/**
 * The task of the diff in front comes first, then the one under review, then the most recently
 * changed. `pages` limits the ended tasks.
 */
export async function taskItems(
  app: App,
  projects: readonly Project[],
  choice: TaskChoice,
  pages = 1,
): Promise<{ items: TaskItem[]; hasOlder: boolean }> {
  const lists = await Promise.all(
    projects.map(async (project) => ({ project, ended: await endedTasks(project, choice, pages) })),
  );
  const inFront = app.diffTabs.active?.shown;
  const rank = ({ ref }: TaskItem): number =>
    isSameTask(ref, inFront) ? 2 : Number(isSameTask(ref, app.review.current));
  const items = lists
    .flatMap(({ project, ended }) =>
      // A task that has just ended can be in both.
      [...new Map([...project.tasks, ...ended.items].map((task) => [task.id, task])).values()]
        .filter(({ actions }) => choice === 'open' || choice === 'all' || actions.includes(choice))
        .map((task) => ({
          label: task.code,
          description: label(dotted(taskLook(task).words, projects.length > 1 && project.name)),
          detail: label(task.goal),
          ref: { project: project.root, task: task.code },
          task,
        })),
    )
    .sort((a, b) => rank(b) - rank(a) || b.task.updatedAt.localeCompare(a.task.updatedAt));
  return { items, hasOlder: lists.some(({ ended }) => ended.next !== null) };
}

async function endedTasks(
  project: Project,
  choice: TaskChoice,
  pages: number,
): Promise<Page<TaskSummary>> {
  const isWanted =
    choice === 'all' ||
    (choice !== 'open' &&
      ENDED.some((status) => legalActions({ code: '', status, waiting: null }).includes(choice)));
  if (!isWanted || project.state.kind === 'down') return { items: [], next: null };
  return readPages(pages, (cursor) => project.call('lazy/tasks/ended', { cursor }));
}
