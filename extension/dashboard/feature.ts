import { Uri, window } from 'vscode';
import { taskHref } from '../../shared/dashboard-address';
import type { Feature } from '../app';
import { projectCommand } from '../commands/task-command';
import { chooseConversation } from '../conversations/choose-conversation';
import type { TaskRef } from '../task-ref';
import { chooseAttempt } from '../ui/choose-attempt';
import { chooseProject, type ProjectArgument } from '../ui/choose-project';
import { chooseTask, namedTask, type TaskArgument } from '../ui/choose-task';
import { registerCommand } from '../ui/command';
import { pathOf } from './addresses';
import { openInBrowser } from './open-in-browser';
import { Panels, VIEW_TYPE } from './panels';
import { saveDigest, saveDigestWithOverview } from './save-digest';
import { pickSearchHit } from './search-pick';
import { askWhy } from './why';

const PAGES = {
  'lazy.openDashboard': '/',
  'lazy.showAuditLog': '/members/audit',
  'lazy.showBuilders': '/builders',
  'lazy.showClusters': '/clusters',
  'lazy.showDigest': '/report',
  'lazy.showMembers': '/members',
  'lazy.showMemories': '/settings/memories',
  'lazy.showProjectSettings': '/settings/project',
  'lazy.showPrompts': '/settings/prompts',
  'lazy.showTraffic': '/traffic',
};

const TASK_TABS = {
  'lazy.openTaskPage': [],
  'lazy.showJournal': ['journal'],
  'lazy.showStats': ['stats'],
};

export const dashboardFeature: Feature = (app) => {
  const panels = new Panels(app);

  async function openPage(path: string, given: ProjectArgument): Promise<void> {
    const project = await chooseProject(app, given);
    if (project !== null) panels.show(project.root, path);
  }

  function showTask(ref: TaskRef | null, ...tab: string[]): void {
    if (ref !== null) panels.show(ref.project, taskHref(app.review.byCode(ref).task, ...tab));
  }

  async function search(given: ProjectArgument): Promise<void> {
    const project = await chooseProject(app, given);
    const path = project && (await pickSearchHit(project));
    if (project && path) panels.show(project.root, path);
  }

  async function readConversation(given: ProjectArgument): Promise<void> {
    const project = await chooseProject(app, given);
    const id = project && (await chooseConversation(project));
    if (project && id) panels.show(project.root, `/builders/${id}`);
  }

  /** The row's task, else the page in front, else the project's home page. */
  async function browse(given: TaskArgument): Promise<void> {
    const ref = given instanceof Uri ? null : namedTask(app, given);
    const shown = panels.active?.state;
    const project = await chooseProject(app, ref?.project ?? shown?.project);
    const path = ref ? taskHref(ref.task) : shown ? pathOf(shown) : '/';
    if (project !== null) await openInBrowser(project, path);
  }

  return [
    panels,
    window.registerWebviewPanelSerializer(VIEW_TYPE, panels),
    ...Object.entries(PAGES).map(([id, path]) =>
      registerCommand(id as keyof typeof PAGES, (given: ProjectArgument) => openPage(path, given)),
    ),
    ...Object.entries(TASK_TABS).map(([id, tab]) =>
      registerCommand(id as keyof typeof TASK_TABS, async (given: TaskArgument) =>
        showTask(await chooseTask(app, given, 'all'), ...tab),
      ),
    ),
    registerCommand('lazy.openComparison', async (given: TaskArgument) =>
      showTask(await chooseAttempt(app, given), 'compare'),
    ),
    registerCommand('lazy.search', search),
    registerCommand('lazy.readConversation', readConversation),
    projectCommand(app, 'lazy.saveDigest', saveDigest),
    projectCommand(app, 'lazy.saveDigestWithOverview', saveDigestWithOverview),
    registerCommand('lazy.openInBrowser', browse),
    registerCommand('lazy.why', () => askWhy(app, panels)),
    registerCommand('lazy.pageBack', () => panels.active?.post({ kind: 'travel', steps: -1 })),
    registerCommand('lazy.pageForward', () => panels.active?.post({ kind: 'travel', steps: 1 })),
  ];
};
