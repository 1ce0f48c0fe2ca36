import type { Feature } from '../app';
import { projectCommand } from '../commands/task-command';
import { importConversations } from './import';

export const conversationsFeature: Feature = (app) => [
  projectCommand(app, 'lazy.importConversations', importConversations),
];
