import type { Feature } from '../app';
import { projectCommand } from '../commands/task-command';
import { registerCommand } from '../ui/command';
import { inviteMember } from './invite';
import { logInToTeam, logOutOfTeam } from './login';
import { announceSignOuts } from './sign-outs';

export const teamFeature: Feature = (app) => [
  registerCommand('lazy.login', (root: unknown) => logInToTeam(app, root)),
  registerCommand('lazy.logout', () => logOutOfTeam(app)),
  projectCommand(app, 'lazy.inviteMember', inviteMember),
  announceSignOuts(app.projects),
];
