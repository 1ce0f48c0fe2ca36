import type { Feature } from '../app';
import { registerCommand } from '../ui/command';
import { inboxView } from './inbox/inbox-view';
import { registerPages } from './pages';
import { queueView } from './queue/queue-view';
import { raisedView } from './raised/raised-view';
import { tasksView } from './tasks/tasks-view';

export const sidebarFeature: Feature = (app) => {
  const views = {
    queue: queueView(app),
    tasks: tasksView(app.projects),
    raised: raisedView(app),
    inbox: inboxView(app.projects),
  };
  app.sidebar = views;
  const all = Object.values(views);
  return [
    ...registerPages(app.projects),
    registerCommand('lazy.sidebar.reread', (root: string) => {
      const project = app.projects.get(root);
      for (const feed of all.flatMap(({ feeds }) => feeds)) feed.reread(project);
    }),
    ...all.flatMap(({ rows, feeds, commands }) => [
      rows.onDidExpose(() => feeds.forEach((feed) => feed.catchUp())),
      ...commands,
      ...feeds,
      rows,
    ]),
  ];
};
