import type { Feature } from '../app';
import { Notifications } from './notifications';
import { registerStatusBar } from './status-bar';
import { registerUsageLimits } from './usage-limits';
import { registerWatch } from './watch';

export const activityFeature: Feature = (app) => [
  ...registerWatch(app),
  ...registerStatusBar(app.projects),
  registerUsageLimits(app),
  new Notifications(app.projects),
];
