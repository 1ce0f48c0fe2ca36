import type { Feature } from '../app';
import { Notifications } from './notifications';
import { registerStatusBar } from './status-bar';
import { registerWatch } from './watch';

export const activityFeature: Feature = (app) => [
  ...registerWatch(app),
  ...registerStatusBar(app.projects),
  new Notifications(app.projects),
];
