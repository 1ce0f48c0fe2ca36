import type { Params, Result } from '../../shared/protocol/methods';
import type { TaskDetail } from '../../shared/protocol/tasks';
import { TASK_ACTIONS, whyNot } from '../../shared/task-actions';
import type { ConfigFile } from '../config/config-file';
import type { Repository } from '../git/repository';
import type { ProjectLayout } from '../home/layout';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import { changeRange, taskCommits } from './change-range';
import { withCurrentHead, type WorkspaceOf } from './current-head';
import { findTask } from './find-task';
import { pendingStepsOf } from './pending-steps';
import { revertOf } from './reverted';
import { actorFields, isoTime, subtaskView, summarizeForMenus } from './summary';

const COMMITS_SHOWN = 200;

interface Collaborators {
  store: Store;
  layout: ProjectLayout;
  configFile: ConfigFile;
  repository: Repository;
  workspaceOf: WorkspaceOf;
}

export async function describeTask(
  collaborators: Collaborators,
  name: string,
): Promise<TaskDetail> {
  const { store, layout, repository } = collaborators;
  const task = await withCurrentHead(collaborators, findTask(store, name));
  const range = await changeRange(repository, task);
  const prompt = store.prompts.latest(task.id);
  const { config } = collaborators.configFile.read();
  const refusals: TaskDetail['refusals'] = {};
  for (const action of TASK_ACTIONS) refusals[action] = whyNot(task, action) ?? undefined;

  return {
    ...summarizeForMenus(layout, config, task),
    prompt: prompt.prompt,
    promptVersion: prompt.version,
    base: task.base,
    landed: store.accepts.lastLanded(task.id)?.squash ?? null,
    reverted: revertOf(store, task),
    followThrough: pendingStepsOf(store, task),
    moving: store.moves.isMoving(task.id),
    subtasks: store.tasks.children(task.code).map(subtaskView),
    dependents: store.tasks.dependents(task.code).map(relative),
    derived: store.tasks
      .madeFrom(task.code)
      .flatMap((made) =>
        made.origin === null || made.origin.kind === 'link'
          ? []
          : { ...relative(made), kind: made.origin.kind },
      ),
    commits: range ? await taskCommits(collaborators, task, range, COMMITS_SHOWN) : [],
    queuedFeedback: store.feedback
      .queued(task.id)
      .map(({ body, actor }) => ({ body, ...actorFields(actor) })),
    history: store.tasks
      .history(task.id)
      .map(({ actor, at, ...change }) => ({ ...change, at: isoTime(at), ...actorFields(actor) })),
    refusals,
  };
}

function relative({ code, goal, status }: Task): TaskDetail['dependents'][number] {
  return { code, goal, status };
}

export function listPrompts(
  store: Store,
  params: Params<'lazy/tasks/prompts'>,
): Result<'lazy/tasks/prompts'> {
  const task = findTask(store, params.task);
  const { items, more } = store.prompts.page(task.id, Number(params.cursor ?? 0));
  return {
    items: items.map(({ actor, at, ...text }) => ({
      ...text,
      at: isoTime(at),
      ...actorFields(actor),
    })),
    next: more ? String(items.at(-1)?.version) : null,
  };
}
