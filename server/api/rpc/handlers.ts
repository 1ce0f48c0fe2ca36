import { dirname } from 'node:path';
import type { DaemonStatus, RunningWork } from '../../../shared/protocol/daemon';
import type { Params, Result } from '../../../shared/protocol/methods';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import { readPrompts } from '../../home/prompt-list';
import { resolveNames } from '../../knowledge/resolve-names';
import { createAndFollow, startTask } from '../../merge/follow-through/start-dependents';
import { listReviewQueue } from '../../review/review-queue';
import { buildRunnerImage } from '../../setup/build-image';
import { runDoctor } from '../../setup/doctor';
import { lastReport } from '../../setup/doctor-report';
import { detectProject, initProject } from '../../setup/init';
import { changeSetting, viewConfig } from '../../setup/settings';
import type { Task } from '../../store/task-table';
import { describeTask, listPrompts } from '../../tasks/describe';
import { editTask } from '../../tasks/edit';
import { findTask } from '../../tasks/find-task';
import { listEndedTasks, listTasks } from '../../tasks/list';
import { stopTask } from '../../tasks/stop';
import { summarize } from '../../tasks/summary';
import { throughput } from '../../tasks/throughput';
import { waitForTask } from '../../tasks/wait';
import { listTurns } from '../../turns/history';
import { requestTurn } from '../../turns/request-turn';
import { watchOutput } from '../../turns/watch';
import type { Services } from '../services';
import { authHandlers } from './areas/auth';
import { threadHandlers } from './areas/threads';
import { raisedHandlers } from './areas/raised';
import { reportHandlers } from './areas/reports';
import { artifactHandlers } from './areas/artifacts';
import { protectedHandlers } from './areas/protected';
import { draftHandlers } from './areas/drafts';
import { timelineHandlers } from './areas/timeline';
import { journalHandlers } from './areas/journal';
import { memoryHandlers } from './areas/memory';
import { submitHandlers } from './areas/submit';
import { syncHandlers } from './areas/sync';
import { reviewHandlers } from './areas/reviews';
import { diffHandlers } from './areas/diff';
import { accessHandlers } from './areas/access';
import { abandonHandlers } from './areas/abandon';
import { clusterHandlers } from './areas/clusters';
import { treeHandlers } from './areas/trees';
import { mcpHandlers } from './areas/mcp';
import { mergeHandlers } from './areas/merge';
import { followThroughHandlers } from './areas/follow-through';
import { attemptHandlers } from './areas/attempts';
import { deriveHandlers } from './areas/derive';
import { messageHandlers } from './areas/messages';
import { projectSettingHandlers } from './areas/project-settings';
import { protectionHandlers } from './areas/protection';
import { followHandlers } from './areas/follow';
import { forecastHandlers } from './areas/forecast';
import { whyHandlers } from './areas/why';
import { priorWorkHandlers } from './areas/prior-work';
import { usageLimitHandlers } from './areas/usage-limits';
import { terminalHandlers } from './areas/terminals';
import { builderHandlers } from './areas/builder';
import { serviceHandlers } from './areas/services';
import { commitHandlers } from './areas/commits';
import { conversationHandlers } from './areas/conversations';
import { digestHandlers } from './areas/digest';
import { pairingHandlers } from './areas/pairing';
import { auditHandlers } from './areas/audit';
import { choiceHandlers } from './areas/choices';
import { searchHandlers } from './areas/search';
import { statsHandlers } from './areas/stats';
import { envHandlers } from './areas/env';
import { teamHandlers } from './areas/team';
import { dashboardHandlers } from './areas/dashboard';
import { findLeftovers, leftoverHandlers } from './areas/leftovers';
import type { Handlers } from './dispatcher';
import type { Streams } from './streams';

export interface DaemonControl {
  status(): Promise<DaemonStatus>;
  work(): RunningWork;
  stop(params: Params<'lazy/daemon/stop'>): Result<'lazy/daemon/stop'>;
}

/** Leads each method to its use case. */
export function rpcHandlers(services: Services, streams: Streams, daemon: DaemonControl): Handlers {
  const { store, layout } = services;
  const summary = async (task: Task | Promise<Task>): Promise<TaskSummary> =>
    summarize(layout, await task);

  return {
    'lazy/tasks/create': (params, call) => summary(createAndFollow(services, params, call)),
    'lazy/tasks/edit': (params, call) => summary(editTask(services, params, call)),
    'lazy/tasks/list': (params) => listTasks(services, params),
    'lazy/tasks/reviewQueue': (params) => listReviewQueue(services, params),
    'lazy/tasks/ended': (params) => listEndedTasks(services, params),
    'lazy/tasks/count': () => ({ counts: store.tasks.countByStatus() }),
    'lazy/tasks/throughput': (params) => throughput(store, params),
    'lazy/tasks/get': ({ task }) => describeTask(services, task),
    'lazy/tasks/prompts': (params) => listPrompts(store, params),
    'lazy/tasks/wait': (params, call) => summary(waitForTask(store, params, call)),
    'lazy/tasks/stop': (params, call) => summary(stopTask(services, params, call)),
    'lazy/names/resolve': (params) => resolveNames(store, params),

    'lazy/turns/start': (params, call) => summary(startTask(services, params, call)),
    'lazy/turns/unblock': (params, call) => summary(requestTurn(services, 'unblock', params, call)),
    'lazy/turns/resume': (params, call) => summary(requestTurn(services, 'resume', params, call)),
    'lazy/turns/list': (params) => listTurns(store, params),
    'lazy/turns/watch': async ({ task: name, until, from: wanted }) => {
      const task = findTask(store, name);
      const from = await services.outputLogs.locate(task.id, wanted);
      const source = (signal: AbortSignal): AsyncGenerator<Buffer> =>
        watchOutput(services, task, { until, from }, signal);
      return { ...streams.add(source), from };
    },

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
    ...followHandlers(services, streams),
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
    'lazy/stream/attach': ({ stream, offset }, { actor }, peer) => {
      streams.attach(stream, peer, offset, actor.member);
      return {};
    },
    'lazy/stream/ack': ({ stream, offset }, { actor }) => {
      if (streams.isOf(stream, actor.member)) streams.acknowledge(stream, offset);
      return {};
    },
    'lazy/stream/close': ({ stream }, { actor }) => {
      if (streams.isOf(stream, actor.member)) streams.close(stream);
      return {};
    },

    'lazy/config/detect': () => detectProject(services),
    'lazy/config/init': (params) => initProject(services, params),
    'lazy/config/get': () => viewConfig(services.configFile),
    'lazy/config/set': async (params) => {
      const view = changeSetting(services, params);
      // Moves the dashboard if that was asked for. The doctor says why it has no port.
      await services.web.address().catch(() => undefined);
      return view;
    },
    ...authHandlers(services),
    'lazy/system/doctor': async (params) => ({
      checks: await runDoctor(
        {
          ...services,
          forgeChecks: async (depth) =>
            (await import('../../forge/on-demand')).forgeChecks(services, depth),
          findLeftovers: (kind) => findLeftovers(services, kind),
          checkProxy: async () => (await import('../web/proxy-check')).checkProxy(services),
          describeProvider: async () =>
            (await import('../../team/oidc/describe-provider')).describeProvider(
              services,
              (await services.web.address()).origin,
            ),
        },
        params,
      ),
    }),
    'lazy/system/lastDoctor': () => ({ report: lastReport(layout) }),
    'lazy/system/prompts': () => ({ prompts: readPrompts(dirname(services.supervisor)) }),
    ...leftoverHandlers(services),
    ...mcpHandlers(services, streams),
    ...envHandlers(services, streams),
    'lazy/system/build': (params, call) => buildRunnerImage(services, params, call),

    ...dashboardHandlers(services, streams),
    ...teamHandlers(services, streams),
    'lazy/daemon/status': () => daemon.status(),
    'lazy/daemon/work': () => daemon.work(),
    'lazy/daemon/stop': (params) => daemon.stop(params),
  };
}
