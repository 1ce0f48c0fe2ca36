import { join } from 'node:path';
import { Masker, maskerOfAll } from '../../shared/masker';
import { isTaskless, type OwnerId } from '../../shared/owner';
import { mcpService } from '../api/mcp/mcp-service';
import type { Services } from '../api/services';
import { ConfirmationCodes } from '../api/mcp/confirmation/codes';
import { WebListener } from '../api/web/listener';
import { type ReadAuthorities, readCaFile } from '../config/ca-file';
import type { ConfigFile } from '../config/config-file';
import { GateReader } from '../forge/landing/gate-reader';
import { Forges } from '../forge/forges';
import type { FindLogin } from '../git/remote-git';
import { Repository } from '../git/repository';
import type { OpenBuilders } from '../hands-on/builder/open-builders';
import { DirectPorts } from '../hands-on/services/direct-ports';
import { Liveness } from '../hands-on/services/liveness';
import { Meetings } from '../hands-on/pairing/meetings';
import { conversationJob } from '../hands-on/pairing/record';
import { Terminals } from '../hands-on/terminals/terminals';
import { VariableSupply } from '../hands-on/variables/variable-supply';
import { lastBuilderFolder } from '../home/builder-folders';
import { SealingKey } from '../home/sealing-key';
import { StoredCredentials } from '../home/stored-credentials';
import type { ProjectLayout } from '../home/layout';
import type { Log } from '../home/log';
import type { ProjectRecord } from '../home/project-record';
import type { SqliteDriver } from '../home/sqlite-driver';
import { VariableFile } from '../home/variable-file';
import { type JobHandlers, JobQueue, type JobRun } from '../jobs/queue';
import { CommitRecorder } from '../knowledge/search/commit-recorder';
import { Searcher } from '../knowledge/search/searcher';
import { land } from '../merge/accept/land';
import { syncJob } from '../merge/sync/sync';
import { followThroughJob } from '../merge/follow-through/follow-through-job';
import { reparentJob } from '../merge/trees/reparent-job';
import { watchTargetsJob } from '../merge/sync/watch-targets';
import { notifyJob } from '../tasks/messages/notify-job';
import { Credentials } from '../proxy/credentials';
import { createEgress } from '../proxy/egress/egress';
import { TaskSockets } from '../proxy/egress/task-sockets';
import { TurnGrants } from '../proxy/grants';
import { createModelProxy } from '../proxy/model-proxy';
import { createRegistries } from '../proxy/registries/registries';
import { Traffic } from '../proxy/traffic';
import { trustOf } from '../proxy/trust';
import { reviewJob } from '../review/agent-reviews/review-job';
import { followUpJob, survey } from '../review/follow-up/follow-up-job';
import { askJob } from '../review/threads/ask-job';
import { LiveAnswers } from '../review/threads/live-answers';
import { servedRegistries } from '../runner/company-network';
import { Environments, type EnvironmentsOptions } from '../runner/environments';
import { type RunnerSite, selectRunner } from '../runner/select-runner';
import { SignIns } from '../setup/sign-ins';
import { AuditFile } from '../store/audit-file';
import type { Store } from '../store/store';
import { cleanUpJob } from '../tasks/cleanup';
import type { WorkspaceOf } from '../tasks/current-head';
import { Team } from '../team/team';
import type { LiveTurns } from '../turns/live-turns';
import { OutputLogs } from '../turns/output-log';
import type { ReadingOutcome, ReadingRequest } from '../turns/reading-turn';
import { runReadingTurn } from '../turns/run-reading-turn';
import { Summarizer } from '../turns/summarizer';
import { showTraffic } from '../turns/show-traffic';
import { runTurnJob } from '../turns/turn-job';
import { AuditTrail } from '../usage/audit/audit-trail';
import { Admission } from '../usage/limits/admission';
import { Meter } from '../usage/limits/meter';
import { Payers } from '../usage/payers/payers';
import { TokenCounter } from '../usage/stats/token-counter';
import { ToolRecorder } from '../usage/stats/tool-recorder';
import { Workspace } from '../workspace/workspace';
import { couriersOf } from './couriers';
import { terminalPrograms } from './terminal-programs';

export interface Foundations {
  layout: ProjectLayout;
  record: ProjectRecord;
  /** The folder of the bundles. */
  runtime: string;
  version: string;
  env: NodeJS.ProcessEnv;
  configFile: ConfigFile;
  driver: SqliteDriver;
  store: Store;
  log: Log;
}

/** Wires adapters to use cases, and binds each kind of job to its handler. */
export function assemble(foundations: Foundations): { services: Services; jobs: JobHandlers } {
  const { layout, record, runtime, version, env, configFile, store, log } = foundations;
  const authorities: ReadAuthorities = () =>
    readCaFile(record.root, configFile.read().config.proxy.ca_file);
  const trust = trustOf(authorities, env);
  const caBundle = { authorities, path: layout.caBundle };
  const storedCredentials = new StoredCredentials(layout.home, { env });
  const findLogin: FindLogin = () => forges.gitLogin();
  const repository = new Repository({ ...record, env, caBundle, findLogin });
  const forges = new Forges({ configFile, repository, storedCredentials, env, trust });
  const workspaceOf: WorkspaceOf = ({ id, code, branch }) =>
    new Workspace(repository, {
      task: id,
      branch,
      path: layout.worktree(code),
      stateDir: join(layout.taskFolder(id), 'git'),
    });

  const variableFile = new VariableFile(layout.variables);
  const variables = new VariableSupply(variableFile);
  store.turns.maskWith((task) => variables.maskerOf(task));
  store.memories.masker = () => maskerOfAll(variables.maskedValues());
  // A builder is given no variables, and neither is a summary.
  const maskerOf = (owner: OwnerId): Masker =>
    isTaskless(owner) ? Masker.NONE : variables.maskerOf(owner);

  const grants = new TurnGrants();
  const traffic = new Traffic(log);
  const toolRecorder = new ToolRecorder({
    store,
    counter: new TokenCounter(join(runtime, 'daemon-tokenizer.mjs'), log),
    retentionDays: () => configFile.read().config.proxy.audit_retention_days,
    log,
  });
  traffic.on('request', (request) => toolRecorder.record(request));
  const liveTurns: LiveTurns = new Map();
  const openBuilders: OpenBuilders = new Map();
  store.conversations.numberAbove(lastBuilderFolder(layout));
  const audit = new AuditTrail({
    file: new AuditFile(foundations.driver, layout.audit),
    onEntry: (entry) => showTraffic(liveTurns, entry),
    ...{ maskerOf, store, configFile, log },
  });
  traffic.on('request', (event) => audit.noteRequest(event));
  traffic.on('denial', (event) => audit.noteDenial(event));
  const credentials = new Credentials(storedCredentials, env);
  const payers = new Payers(store, credentials, new SealingKey(layout.sealingKey, { env }));
  const taskSockets = new TaskSockets();
  const links: EnvironmentsOptions = {
    services: {
      model: createModelProxy({
        grants,
        traffic,
        policy: () => configFile.read().config.proxy.policy,
        env,
        trust,
        log,
      }),
      mcp: mcpService({ services: () => services, grants, liveTurns, openBuilders }),
    },
    egress: createEgress({
      allowlist: () => configFile.read().config.proxy.policy.egress_allowlist,
      env,
      trust,
      onConnect: (socket) => taskSockets.add(socket),
      audit: (entry) => audit.noteEgress(entry),
    }),
    registry: createRegistries({
      registries: () => servedRegistries(configFile.read().config),
      audit: (entry) => audit.noteEgress(entry),
      ...{ credentials, env, trust },
    }),
    maskerOf,
    log,
  };
  const withVariables: EnvironmentsOptions = {
    ...links,
    variablesOf: (owner) => (isTaskless(owner) ? {} : variables.give(owner)),
  };
  // A variable could make a shell run something, beside a member's credential.
  const memberRooms = new Environments(links);
  const environments: Environments = new Environments({
    ...withVariables,
    otherWriters: memberRooms,
    isServing: (environment) => liveness.isServing(environment),
    onChange: (owner) => (isTaskless(owner) ? undefined : liveness.noticeEnvironment(owner)),
  });
  const liveness = new Liveness({ store, configFile, environments });
  const directPorts = new DirectPorts({ store, configFile, environments, taskSockets });
  // A reader runs nothing of the project's, so it has no use for them.
  const readers = new Environments(links);
  const checks = new Environments(withVariables);

  const site: RunnerSite = {
    env,
    projectRoot: record.root,
    projectId: layout.id,
    version,
    stateDir: join(layout.folder, 'runner'),
    guardedPaths: [
      { path: layout.home, what: "lazy's home, with its credentials and the other tasks" },
      { path: repository.commonDir, what: "the repository's git folder" },
      { path: layout.socket, what: "the daemon's socket" },
      { path: store.path, what: "lazy's store" },
    ],
  };
  const signIns = new SignIns(store);
  const team = new Team(store, signIns, log);
  const queue = new JobQueue(store.jobs, log);
  payers.guard(grants, queue);
  const meter = new Meter({ store, configFile, payers, log });
  traffic.on('request', (event) => meter.observe(event));
  const watchedFiles = [configFile.path, ...storedCredentials.paths];
  const services: Services = {
    store,
    queue,
    layout,
    configFile,
    repository,
    forges,
    forgeGates: new GateReader({ store, configFile, forges }),
    workspaceOf,
    environments,
    readers,
    memberRooms,
    checks,
    site,
    runnerFor: (config) => selectRunner(site, config),
    supervisor: join(runtime, 'supervisor.js'),
    grants,
    traffic,
    audit,
    toolRecorder,
    liveTurns,
    openBuilders,
    summarizer: new Summarizer(() => services),
    terminals: new Terminals(store, (kind, actor) => programOf(kind, actor)),
    directPorts,
    liveness,
    taskSockets,
    meetings: new Meetings(),
    storedCredentials,
    credentials,
    payers,
    meter,
    admission: new Admission({ store, queue, configFile, payers, meter, watchedFiles, log }),
    variableFile,
    maskerOf: (task) => variables.maskerOf(task),
    maskedValues: () => variables.maskedValues(),
    outputLogs: new OutputLogs(layout),
    liveAnswers: new LiveAnswers(),
    confirmationCodes: new ConfirmationCodes(),
    searcher: new Searcher({
      script: join(runtime, 'daemon-searcher.mjs'),
      driver: foundations.driver,
      path: store.path,
    }),
    commitRecorder: new CommitRecorder(store, repository, log),
    web: new WebListener(layout, configFile, log, () => team.isEnabled),
    signIns,
    team,
    log,
  };

  const programOf = terminalPrograms(services);

  const forJobs = {
    ...services,
    couriers: couriersOf(services),
    runReadingTurn: (request: ReadingRequest, run: JobRun): Promise<ReadingOutcome> =>
      runReadingTurn(forJobs, request, run),
  };
  const jobs: JobHandlers = {
    turn: (job, run) => runTurnJob(forJobs, job, run),
    follow_up: (job, run) => followUpJob(forJobs, job, run),
    review: (job, run) => reviewJob(forJobs, job, run),
    survey: (job) => survey(forJobs, job.task),
    ask: (job, run) => askJob(forJobs, job, run),
    conversation: (job) => conversationJob(forJobs, job),
    sync: (job, run) => syncJob(forJobs, job, run),
    accept: (job, run) => land(forJobs, job, run),
    forge_accept: async (job, run) =>
      (await import('../forge/on-demand')).forgeAcceptJob(forJobs, job, run),
    cleanup: (job, run) => cleanUpJob(forJobs, job, run),
    follow_through: (job, run) => followThroughJob(forJobs, job, run),
    reparent: (job, run) => reparentJob(forJobs, job, run),
    follow_request: async (job, run) =>
      (await import('../forge/on-demand')).followRequestJob(forJobs, job, run),
    submit: async (job, run) => (await import('../forge/on-demand')).submitJob(forJobs, job, run),
    close_request: async (job, run) =>
      (await import('../forge/on-demand')).closeRequestJob(forJobs, job, run),
    watch_targets: (job, run) => watchTargetsJob(forJobs, job, run),
    notify: (job, run) => notifyJob(forJobs, job, run),
  };
  return { services, jobs };
}
