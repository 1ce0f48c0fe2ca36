import type { ExtensionContext } from 'vscode';
import type { App } from './app';
import { activityFeature } from './activity/feature';
import { attemptsFeature } from './attempts/feature';
import { builderFeature } from './builder/feature';
import { commandsFeature } from './commands/feature';
import { commentsFeature } from './comments/feature';
import { connectionFeature } from './connection/feature';
import { conversationsFeature } from './conversations/feature';
import { dashboardFeature } from './dashboard/feature';
import { DiffTabs } from './diffs/diff-tabs';
import { diffsFeature } from './diffs/feature';
import { Drafts } from './drafts/drafts';
import { draftsFeature } from './drafts/feature';
import { editingFeature } from './editing/feature';
import { firstRunFeature } from './first-run/feature';
import { forgeFeature } from './forge/feature';
import { memoryFeature } from './memory/feature';
import { mcpFeature } from './mcp/feature';
import { protectedFeature } from './protected/feature';
import { reviewFeature } from './review/feature';
import { servicesFeature } from './services/feature';
import { sidebarFeature } from './sidebar/feature';
import { teamFeature } from './team/feature';
import { terminalsFeature } from './terminals/feature';
import { TaskTerminals } from './terminals/task-terminals';
import { variablesFeature } from './variables/feature';
import { Projects } from './connection/projects';
import { Review } from './review/review';

const FEATURES = [
  connectionFeature,
  sidebarFeature,
  reviewFeature,
  diffsFeature,
  commentsFeature,
  protectedFeature,
  draftsFeature,
  commandsFeature,
  attemptsFeature,
  forgeFeature,
  variablesFeature,
  memoryFeature,
  mcpFeature,
  editingFeature,
  firstRunFeature,
  activityFeature,
  conversationsFeature,
  dashboardFeature,
  terminalsFeature,
  builderFeature,
  servicesFeature,
  teamFeature,
];

/** Returns at once: daemons are found and started in the background. */
export function activate(context: ExtensionContext): App {
  const projects = new Projects(context);
  const review = new Review(projects, context.workspaceState);
  const drafts = new Drafts(context, projects);
  const diffTabs = new DiffTabs(context.workspaceState);
  const terminals = new TaskTerminals(projects);
  const app = { context, projects, review, diffTabs, drafts, terminals };
  context.subscriptions.push(
    projects,
    review,
    drafts,
    terminals,
    ...FEATURES.flatMap((feature) => feature(app)),
  );
  projects.discover();
  return app;
}
