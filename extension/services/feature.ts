import type { Feature } from '../app';
import { projectCommand, taskCommand } from '../commands/task-command';
import { registerCommand } from '../ui/command';
import { Forwards } from './forwards';
import { copyServiceUrl, openService } from './open-service';
import { changeStartCommand, startContainer, startServices } from './start';

export const servicesFeature: Feature = (app) => {
  const forwards = new Forwards(app.projects);
  return [
    forwards,
    taskCommand(app, 'lazy.openService', 'open', (subject, given) =>
      openService(forwards, subject, given),
    ),
    taskCommand(app, 'lazy.copyServiceUrl', 'open', (subject, given) =>
      copyServiceUrl(forwards, subject, given),
    ),
    registerCommand('lazy.stopForwarding', () => forwards.chooseAndStop()),
    taskCommand(app, 'lazy.startContainer', 'open', startContainer),
    taskCommand(app, 'lazy.startServices', 'open', startServices),
    projectCommand(app, 'lazy.changeStartCommand', changeStartCommand),
  ];
};
