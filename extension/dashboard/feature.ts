import { Uri, window } from 'vscode';
import type { Feature } from '../app';
import { chooseConversation } from '../conversations/choose-conversation';
import { chooseAttempt } from '../ui/choose-attempt';
import { chooseProject, type ProjectArgument } from '../ui/choose-project';
import { chooseTask, namedTask, type TaskArgument } from '../ui/choose-task';
import { registerCommand } from '../ui/command';
import { pathOf, taskPath } from './addresses';
import { openInBrowser } from './open-in-browser';
import { Panels, VIEW_TYPE } from './panels';
import { saveDigest } from './save-digest';
import { pickSearchHit } from './search-pick';
import { askWhy } from './why';

export const dashboardFeature: Feature = (app) => {
  const panels = new Panels(app);

  async function openPage(path: string, given: ProjectArgument): Promise<void> {
    const project = await chooseProject(app, given);
    if (project !== null) panels.show(project.root, path);
  }

  async function openTaskPage(given: TaskArgument): Promise<void> {
    const ref = await chooseTask(app, given, 'all');
    if (ref !== null) panels.show(ref.project, taskPath(app.review.byCode(ref).task));
  }

  async function showTab(tab: string, given: TaskArgument): Promise<void> {
    const ref = await chooseTask(app, given, 'all');
    if (ref !== null) panels.show(ref.project, `${taskPath(app.review.byCode(ref).task)}/${tab}`);
  }

  async function openComparison(given: TaskArgument): Promise<void> {
    const ref = await chooseAttempt(app, given);
    if (ref !== null) panels.show(ref.project, `${taskPath(app.review.byCode(ref).task)}/compare`);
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
    const path = ref ? taskPath(ref.task) : shown ? pathOf(shown) : '/';
    if (project !== null) await openInBrowser(project, path);
  }

  return [
    panels,
    window.registerWebviewPanelSerializer(VIEW_TYPE, panels),
    registerCommand('lazy.openDashboard', (given: ProjectArgument) => openPage('/', given)),
    registerCommand('lazy.showClusters', (given: ProjectArgument) => openPage('/clusters', given)),
    registerCommand('lazy.showTraffic', (given: ProjectArgument) => openPage('/traffic', given)),
    registerCommand('lazy.showPrompts', (given: ProjectArgument) =>
      openPage('/settings/prompts', given),
    ),
    registerCommand('lazy.showMembers', (given: ProjectArgument) => openPage('/members', given)),
    registerCommand('lazy.showAuditLog', (given: ProjectArgument) =>
      openPage('/members/audit', given),
    ),
    registerCommand('lazy.showProjectSettings', (given: ProjectArgument) =>
      openPage('/settings/project', given),
    ),
    registerCommand('lazy.search', search),
    registerCommand('lazy.showBuilders', (given: ProjectArgument) => openPage('/builders', given)),
    registerCommand('lazy.readConversation', readConversation),
    registerCommand('lazy.showDigest', (given: ProjectArgument) => openPage('/report', given)),
    registerCommand('lazy.saveDigest', async (given: ProjectArgument) => {
      const project = await chooseProject(app, given);
      if (project !== null) await saveDigest(project);
    }),
    registerCommand('lazy.openTaskPage', openTaskPage),
    registerCommand('lazy.showStats', (given: TaskArgument) => showTab('stats', given)),
    registerCommand('lazy.showJournal', (given: TaskArgument) => showTab('journal', given)),
    registerCommand('lazy.showMemories', (given: ProjectArgument) =>
      openPage('/settings/memories', given),
    ),
    registerCommand('lazy.openComparison', openComparison),
    registerCommand('lazy.openInBrowser', browse),
    registerCommand('lazy.why', () => askWhy(app, panels)),
    registerCommand('lazy.pageBack', () => panels.active?.post({ kind: 'travel', steps: -1 })),
    registerCommand('lazy.pageForward', () => panels.active?.post({ kind: 'travel', steps: 1 })),
  ];
};
