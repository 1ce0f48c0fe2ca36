import type { Disposable } from 'vscode';
import type { TaskForecast } from '../../../shared/protocol/forecast';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import { type Problem, Refusal } from '../../../shared/refusal';
import { ENDED } from '../../../shared/task-status';
import { type Project, touches } from '../../connection/project';
import type { Projects } from '../../connection/projects';
import { mergeInputs, touchesEnded } from '../../connection/task-changes';
import type { TaskRef } from '../../task-ref';
import { registerCommand } from '../../ui/command';
import { runOperation } from '../../ui/operation';
import { showRefusal } from '../../ui/refusal';
import { setContext } from '../../ui/set-context';
import type { SidebarView } from '../sidebar-view';
import { Feed, openIds } from '../tree/feed';
import { projectRows } from '../tree/frame-rows';
import { mapReading, type Page, readPages, valueOf } from '../tree/reading';
import type { Row } from '../tree/row';
import { RowView } from '../tree/row-view';
import { finishedRowId, type Landings, taskTreeRows } from './task-tree-rows';

const FINISHED_PER_PAGE = 50;

export function tasksView(projects: Projects): SidebarView {
  const landings = new Feed(projects, {
    read: readLandings,
    key: openIds,
    isAffected: (changes, project) =>
      touches(changes, ['accept']) || touchesEnded(changes, project),
  });
  const forecasts: Feed<TaskForecast[]> = new Feed(projects, {
    read: (project) => project.all('lazy/forecast/list', {}),
    key: mergeInputs,
    isWanted: () => rows.view.visible,
  });
  const ended: Feed<Page<TaskSummary>> = new Feed(projects, {
    read: (project, pages) =>
      readPages(pages, (cursor) =>
        project.call('lazy/tasks/ended', { cursor, limit: FINISHED_PER_PAGE }),
      ),
    key: openIds,
    isAffected: touchesEnded,
    isWanted: ({ root }) => rows.view.visible && rows.wasExpanded(finishedRowId(root)),
  });

  const draw = (): Row[] => {
    const { all } = projects;
    const hasTasks = all.some(
      (project) => project.tasks.length > 0 || Boolean(valueOf(landings.get(project))?.endedCount),
    );
    setContext('lazy.hasTasks', hasTasks);

    // An empty view shows its welcome, which says what is wrong and offers the way out.
    if (all.length === 1 && all[0]?.state.kind === 'down') return [];
    const contents = all.map((project) => ({
      root: project.root,
      name: project.name,
      rows: mapReading(landings.get(project), (value) =>
        taskTreeRows({
          ...value,
          root: project.root,
          open: project.tasks,
          forecasts: forecasts.get(project),
          ended: ended.get(project),
        }),
      ),
    }));
    return projectRows(contents, 'no tasks');
  };
  const feeds = [landings, forecasts, ended];
  const rows = new RowView(
    'lazy.tasks',
    draw,
    [projects, ...feeds].map(({ onDidChange }) => onDidChange),
  );
  return { rows, feeds, commands: taskRowCommands(projects, ended) };
}

function taskRowCommands(projects: Projects, ended: Feed<unknown>): Disposable[] {
  return [
    registerCommand('lazy.tasks.showMore', (root: string) => ended.showMore(projects.get(root))),
    registerCommand(
      'lazy.tasks.showProblem',
      ({ ref, problem }: { ref: TaskRef; problem: Problem }) => {
        void showRefusal(projects.get(ref.project), Refusal.from(problem));
      },
    ),
    registerCommand(
      'lazy.tasks.retrySteps',
      async ({ ref: { project: root, task } }: { ref: TaskRef }) => {
        const project = projects.get(root);
        const left = await runOperation(project, `Finishing ${task}`, 'lazy/followThrough/retry', {
          task,
        });
        const problem = left?.steps.find((step) => step.problem !== null)?.problem;
        if (problem) void showRefusal(project, Refusal.from(problem));
      },
    ),
  ];
}

async function readLandings(project: Project): Promise<Landings> {
  const [{ entries }, { steps }, { counts }] = await Promise.all([
    project.call('lazy/queue/list', {}),
    project.call('lazy/followThrough/list', {}),
    project.call('lazy/tasks/count', {}),
  ]);
  const codes = [...new Set(steps.map(({ task }) => task))];
  const finishing = await Promise.all(
    codes.map((task) => project.call('lazy/tasks/get', { task })),
  );
  const endedCount = ENDED.reduce((sum, status) => sum + (counts[status] ?? 0), 0);
  return { entries, steps, finishing, endedCount };
}
