import type { Feature } from '../app';
import { chooseProject, type ProjectArgument } from '../ui/choose-project';
import { registerCommand } from '../ui/command';
import { attempt } from '../ui/operation';
import { importConversations } from './import';

export const conversationsFeature: Feature = (app) => [
  registerCommand('lazy.importConversations', async (given: ProjectArgument) => {
    const project = await chooseProject(app, given);
    if (project !== null) await attempt(project, () => importConversations(project));
  }),
];
