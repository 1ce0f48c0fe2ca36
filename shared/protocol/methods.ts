import type { z } from 'zod';
import { daemonMethods } from './daemon';
import { dashboardMethods } from './dashboard';
import { diffMethods } from './diff';
import { mcpMethods } from './mcp';
import { mergeMethods } from './merge';
import type { envelope } from './method';
import { setupMethods } from './setup';
import { streamMethods } from './streams';
import { taskMethods } from './tasks';
import { teamMethods } from './team';
import { turnMethods } from './turns';
import { threadMethods } from './threads';
import { whyMethods } from './why';
import { nameMethods } from './names';
import { priorWorkMethods } from './prior-work';
import { projectSettingMethods } from './project-settings';
import { raisedMethods } from './raised';
import { reportMethods } from './reports';
import { artifactMethods } from './artifacts';
import { protectedMethods } from './protected';
import { draftMethods } from './drafts';
import { timelineMethods } from './timeline';
import { journalMethods } from './journal';
import { memoryMethods } from './memory';
import { syncMethods } from './sync';
import { reviewMethods } from './reviews';
import { accessMethods } from './access';
import { abandonMethods } from './abandon';
import { clusterMethods } from './clusters';
import { treeMethods } from './trees';
import { followThroughMethods } from './follow-through';
import { deriveMethods } from './derive';
import { attemptMethods } from './attempts';
import { messageMethods } from './messages';
import { protectionMethods } from './protection';
import { forecastMethods } from './forecast';
import { terminalMethods } from './terminals';
import { serviceMethods } from './services';
import { envMethods } from './env';
import { commitMethods } from './commits';
import { conversationMethods } from './conversations';
import { digestMethods } from './digest';
import { pairingMethods } from './pairing';
import { auditMethods } from './audit';
import { usageLimitMethods } from './usage-limits';
import { choiceMethods } from './choices';
import { searchMethods } from './search';
import { builderMethods } from './builder';
import { statsMethods } from './stats';
import { submitMethods } from './submit';

export const METHODS = {
  ...taskMethods,
  ...turnMethods,
  ...diffMethods,
  ...threadMethods,
  ...raisedMethods,
  ...reportMethods,
  ...artifactMethods,
  ...protectedMethods,
  ...draftMethods,
  ...timelineMethods,
  ...journalMethods,
  ...memoryMethods,
  ...syncMethods,
  ...reviewMethods,
  ...mergeMethods,
  ...submitMethods,
  ...abandonMethods,
  ...treeMethods,
  ...clusterMethods,
  ...followThroughMethods,
  ...deriveMethods,
  ...attemptMethods,
  ...messageMethods,
  ...protectionMethods,
  ...forecastMethods,
  ...whyMethods,
  ...nameMethods,
  ...priorWorkMethods,
  ...usageLimitMethods,
  ...commitMethods,
  ...choiceMethods,
  ...statsMethods,
  ...searchMethods,
  ...auditMethods,
  ...terminalMethods,
  ...builderMethods,
  ...serviceMethods,
  ...pairingMethods,
  ...conversationMethods,
  ...digestMethods,
  ...mcpMethods,
  ...accessMethods,
  ...streamMethods,
  ...envMethods,
  ...setupMethods,
  ...projectSettingMethods,
  ...dashboardMethods,
  ...teamMethods,
  ...daemonMethods,
};

export type MethodName = keyof typeof METHODS;

/** What a client sends. */
export type Input<Name extends MethodName> = z.input<(typeof METHODS)[Name]['params']> &
  z.input<typeof envelope>;

/** What a use case is given: validated, with defaults filled in. */
export type Params<Name extends MethodName> = z.output<(typeof METHODS)[Name]['params']>;

export type Result<Name extends MethodName> = z.output<(typeof METHODS)[Name]['result']>;
