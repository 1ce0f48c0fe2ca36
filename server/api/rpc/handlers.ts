import type { DaemonStatus, RunningWork } from '../../../shared/protocol/daemon';
import type { Params, Result } from '../../../shared/protocol/methods';
import type { Services } from '../services';
import { abandonHandlers } from './areas/abandon';
import { accessHandlers } from './areas/access';
import { artifactHandlers } from './areas/artifacts';
import { attemptHandlers } from './areas/attempts';
import { auditHandlers } from './areas/audit';
import { builderHandlers } from './areas/builder';
import { choiceHandlers } from './areas/choices';
import { clusterHandlers } from './areas/clusters';
import { commitHandlers } from './areas/commits';
import { conversationHandlers } from './areas/conversations';
import { dashboardHandlers } from './areas/dashboard';
import { deriveHandlers } from './areas/derive';
import { diffHandlers } from './areas/diff';
import { digestHandlers } from './areas/digest';
import { draftHandlers } from './areas/drafts';
import { envHandlers } from './areas/env';
import { followThroughHandlers } from './areas/follow-through';
import { forecastHandlers } from './areas/forecast';
import { journalHandlers } from './areas/journal';
import { mcpHandlers } from './areas/mcp';
import { memoryHandlers } from './areas/memory';
import { mergeHandlers } from './areas/merge';
import { messageHandlers } from './areas/messages';
import { nameHandlers } from './areas/names';
import { pairingHandlers } from './areas/pairing';
import { priorWorkHandlers } from './areas/prior-work';
import { projectSettingHandlers } from './areas/project-settings';
import { protectedHandlers } from './areas/protected';
import { protectionHandlers } from './areas/protection';
import { raisedHandlers } from './areas/raised';
import { reportHandlers } from './areas/reports';
import { reviewHandlers } from './areas/reviews';
import { searchHandlers } from './areas/search';
import { serviceHandlers } from './areas/services';
import { setupHandlers } from './areas/setup';
import { statsHandlers } from './areas/stats';
import { streamHandlers } from './areas/streams';
import { submitHandlers } from './areas/submit';
import { syncHandlers } from './areas/sync';
import { taskHandlers } from './areas/tasks';
import { teamHandlers } from './areas/team';
import { terminalHandlers } from './areas/terminals';
import { threadHandlers } from './areas/threads';
import { timelineHandlers } from './areas/timeline';
import { treeHandlers } from './areas/trees';
import { turnHandlers } from './areas/turns';
import { usageLimitHandlers } from './areas/usage-limits';
import { whyHandlers } from './areas/why';
import type { Handlers } from './dispatcher';
import type { Streams } from './streams';

export interface DaemonControl {
  status(): Promise<DaemonStatus>;
  work(): RunningWork;
  stop(params: Params<'lazy/daemon/stop'>): Result<'lazy/daemon/stop'>;
}

/** Leads each method to its use case. */
export function rpcHandlers(services: Services, streams: Streams, daemon: DaemonControl): Handlers {
  return {
    ...taskHandlers(services, streams),
    ...nameHandlers(services, streams),
    ...turnHandlers(services, streams),
    ...accessHandlers(services, streams),
    ...diffHandlers(services, streams),
    ...threadHandlers(services, streams),
    ...raisedHandlers(services, streams),
    ...reportHandlers(services, streams),
    ...artifactHandlers(services, streams),
    ...protectedHandlers(services, streams),
    ...draftHandlers(services, streams),
    ...timelineHandlers(services, streams),
    ...journalHandlers(services, streams),
    ...memoryHandlers(services, streams),
    ...syncHandlers(services, streams),
    ...reviewHandlers(services, streams),
    ...abandonHandlers(services, streams),
    ...treeHandlers(services, streams),
    ...clusterHandlers(services, streams),
    ...mergeHandlers(services, streams),
    ...submitHandlers(services, streams),
    ...followThroughHandlers(services, streams),
    ...deriveHandlers(services, streams),
    ...attemptHandlers(services, streams),
    ...messageHandlers(services, streams),
    ...projectSettingHandlers(services, streams),
    ...protectionHandlers(services, streams),
    ...forecastHandlers(services, streams),
    ...whyHandlers(services, streams),
    ...priorWorkHandlers(services, streams),
    ...usageLimitHandlers(services, streams),
    ...commitHandlers(services, streams),
    ...pairingHandlers(services, streams),
    ...conversationHandlers(services, streams),
    ...digestHandlers(services, streams),
    ...choiceHandlers(services, streams),
    ...statsHandlers(services, streams),
    ...searchHandlers(services, streams),
    ...auditHandlers(services, streams),
    ...terminalHandlers(services, streams),
    ...builderHandlers(services, streams),
    ...serviceHandlers(services, streams),
    ...streamHandlers(services, streams),
    ...setupHandlers(services, streams),
    ...mcpHandlers(services, streams),
    ...envHandlers(services, streams),
    ...dashboardHandlers(services, streams),
    ...teamHandlers(services, streams),
    'lazy/daemon/status': () => daemon.status(),
    'lazy/daemon/work': () => daemon.work(),
    'lazy/daemon/stop': (params) => daemon.stop(params),
  };
}
