import type { Feature } from '../app';
import { projectCommand, taskCommand } from '../commands/task-command';
import { copyServiceUrl, openService } from './open-service';
import { changeStartCommand, startContainer, startServices } from './start';

export const servicesFeature: Feature = (app) => [
  taskCommand(app, 'lazy.openService', 'open', openService),
  taskCommand(app, 'lazy.copyServiceUrl', 'open', copyServiceUrl),
  taskCommand(app, 'lazy.startContainer', 'open', startContainer),
  taskCommand(app, 'lazy.startServices', 'open', startServices),
  projectCommand(app, 'lazy.changeStartCommand', changeStartCommand),
];
