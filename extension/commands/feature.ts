import type { Feature } from '../app';
import { registerOperationLog } from '../ui/operation-log';
import { acceptCommands } from './accept-commands';
import { artifactCommands } from './artifacts';
import { branchCommands } from './branches';
import { deferCommands } from './deferring';
import { editCommands } from './edit';
import { endingCommands } from './endings';
import { fromCodeCommands } from './from-code';
import { mergeQueueCommands } from './merge-queue';
import { newTaskCommands } from './new-task';
import { registerNewWork } from './new-work';
import { pageCommands } from './pages/page-files';
import { protectionCommands } from './protection';
import { tagCommands } from './tags';
import { talkCommands } from './talk';
import { turnCommands } from './turns';
import { unblockCommands } from './unblock';

const GROUPS = [
  newTaskCommands,
  fromCodeCommands,
  editCommands,
  tagCommands,
  turnCommands,
  unblockCommands,
  talkCommands,
  acceptCommands,
  mergeQueueCommands,
  endingCommands,
  deferCommands,
  branchCommands,
  protectionCommands,
  artifactCommands,
  pageCommands,
];

export const commandsFeature: Feature = (app) => [
  registerOperationLog(),
  registerNewWork(app),
  ...GROUPS.flatMap((group) => group(app)),
];
