import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../shared/refusal';
import { type ConnectionServices, serveConnection } from '../api/rpc/connection';
import { Dispatcher } from '../api/rpc/dispatcher';
import { forMembers } from '../api/rpc/for-members';
import { type DaemonControl, rpcHandlers } from '../api/rpc/handlers';
import { Streams } from '../api/rpc/streams';
import { socketTransport } from '../api/rpc/transport';
import { ConfigFile } from '../config/config-file';
import { beginWatchingRequests } from '../forge/follow/watch-requests';
import { recoverBuilders } from '../hands-on/builder/recovery';
import { expireVariables } from '../hands-on/variables/expiry';
import { readBuild } from '../home/build-info';
import type { ProjectLayout } from '../home/layout';
import { beginWatchingBranches } from '../hands-on/commits/watch-branches';
import type { Log } from '../home/log';
import { readProjectRecord } from '../home/project-record';
import { copiedSqliteDriver } from '../home/sqlite-driver';
import { runUpkeep } from '../home/store-upkeep';
import { beginWatchingTargets } from '../merge/sync/watch-targets';
import { noticeAllLanded } from '../merge/recovery/zombies';
import { Store } from '../store/store';
import { wakeClusters } from '../turns/clusters/wake';
import { recoverTurns } from '../turns/recover-turns';
import { assemble } from './assemble';
import { takeInstanceLock } from './instance-lock';
import { Listener } from './listener';
import { recoverSurroundings } from './recovery';
import { runningWork } from './running-work';
import { settleStoreLocation } from './store-location';
import { beginBackingUp } from './upkeep/schedule';
import { whileClientsWait } from './waiting-clients';

/** After this a shutdown stops waiting for its jobs. They are all repeatable. */
const SHUTDOWN_LIMIT_MS = 20_000;

const OPENING_THE_STORE =
  'The daemon is opening its store. After an update, a large one takes a while.';

export interface Daemon {
  shutDown(reason: string): void;
}

/** Starts serving a project, or returns null if another daemon has it. */
export async function startDaemon(
  layout: ProjectLayout,
  runtime: string,
  log: Log,
): Promise<Daemon | null> {
  const driver = copiedSqliteDriver(runtime);
  const lock = takeInstanceLock(driver, layout.lock);
  if (lock === null) return null;
  if (existsSync(layout.pidFile)) log.info('The last daemon ended without shutting down.');
  writeFileSync(layout.pidFile, `${process.pid}\n`);

  const record = readProjectRecord(layout);
  if (record === null) {
    throw new Refusal('project_unknown', `${layout.record} is missing or damaged.`, {
      next: 'Run any lazy command in the repository to write it again.',
    });
  }
  const build = readBuild(runtime);
  const configFile = new ConfigFile(record.root);
  const store = whileClientsWait(layout, OPENING_THE_STORE, () =>
    Store.open(driver, settleStoreLocation(driver, layout, record.root, configFile.read())),
  );
  configFile.override(store.savedSettings.list());
  const { version } = build;
  const { env } = process;
  const { services, jobs } = assemble({
    layout,
    record,
    runtime,
    version,
    env,
    configFile,
    driver,
    store,
    log,
  });
  const { queue, environments, readers, checks, repository, web, terminals } = services;
  const pools = [environments, readers, checks, services.memberRooms];
  expireVariables(services);
  const resumedAtStart = recoverTurns(services, {
    mayResume: configFile.read().config.daemon.auto_resume || existsSync(layout.resumeMark),
  });
  rmSync(layout.resumeMark, { force: true });
  const stopAdmitting = services.admission.start();
  const stopWaking = wakeClusters(services);
  const upkeep = { bundles: runtime, driver, layout, root: record.root };
  const stopBackingUp = beginBackingUp({
    store,
    queue,
    layout,
    log,
    backUp: (signal) => runUpkeep({ ...upkeep, signal }, 'backUpAutomatically', {}),
  });

  const startedAt = new Date().toISOString();
  const control: DaemonControl = {
    status: async () => ({
      pid: process.pid,
      version,
      protocol: build.protocol,
      project: layout.id,
      root: record.root,
      startedAt,
      resumedAtStart,
      dashboardUrl: await web.origin(),
      runningJobs: queue.busyLanes,
      environments: pools.reduce((sum, pool) => sum + pool.count(), 0),
      memoryBytes: process.memoryUsage.rss(),
      program: { node: process.execPath, runtime },
    }),
    work: () => runningWork(services),
    stop({ when, intent }) {
      const runningJobs = queue.busyLanes;
      const stopping = when === 'now' || runningJobs + terminals.running === 0;
      if (stopping) shutDown('a client asked', intent);
      return { stopping, runningJobs };
    },
  };
  const streams = new Streams();
  services.team.onRemoved((member) => streams.closeOf(member));
  const handlers = forMembers(rpcHandlers(services, streams, control), store, streams);
  const dispatcher = new Dispatcher(handlers, store.requests);
  const connection: ConnectionServices = {
    project: services,
    dispatcher,
    streams,
    about: { ...build, pid: process.pid, root: record.root },
    // What needs an identity refuses without one, with its own remedy.
    userName: () =>
      repository.identity().then(
        ({ name }) => name,
        () => null,
      ),
    onChange: (listen) => store.onChange(listen),
    log,
  };
  const listener = new Listener(layout, log, {
    onStateDeleted: () => shutDown('its state folder was deleted'),
    onConnection: (socket) => serveConnection(socketTransport(socket), connection),
  });

  let hasLeftovers = true;
  let isShuttingDown = false;
  let stopWatching = (): void => undefined;
  function shutDown(reason: string, intent: 'stop' | 'restart' = 'stop'): void {
    if (isShuttingDown) return;
    isShuttingDown = true;
    log.info(`Stopping, because ${reason}.`);
    listener.stopListening();
    web.stop();
    setTimeout(() => process.exit(1), SHUTDOWN_LIMIT_MS);
    windDown(intent).then(
      () => process.exit(0),
      (error: unknown) => {
        log.error('The shutdown failed', error);
        process.exit(1);
      },
    );
  }

  async function windDown(intent: 'stop' | 'restart'): Promise<void> {
    stopWatching();
    stopAdmitting();
    stopWaking();
    stopBackingUp();
    services.meetings.stopAll();
    // Together, since a pairing holds a lane and a shell may be waiting for one.
    await Promise.all([terminals.closeAll(intent), queue.stop()]);
    streams.closeAll();
    await Promise.all(pools.map((pool) => pool.destroyAll()));
    services.commitRecorder.close();
    await Promise.all([services.toolRecorder.close(), services.searcher.close()]);
    // Spares the next daemon a visit to the engine.
    if (!hasLeftovers) store.facts.set('engine_in_use', null);
    // Lets the answers that the shutdown itself caused reach their clients.
    await new Promise((resolve) => setTimeout(resolve, 20));
    services.audit.close();
    store.close();
    rmSync(layout.pidFile, { force: true });
    // Before the connections close, since a client takes that as leave to start the next daemon.
    lock?.release();
    listener.disconnectAll();
  }

  web.start(async () => {
    const { openDoor } = await import('../api/web/door');
    return openDoor(connection, { folder: join(runtime, 'web'), hash: build.hash });
  });
  await listener.listen();
  log.info(`lazy ${version} is serving ${record.root} as process ${process.pid}.`);
  const recovery = recoverSurroundings(services, log);
  terminals.openAfter(recovery);
  services.summarizer.openAfter(recovery);
  terminals.openBuildersAfter((stopping) => recoverBuilders(services, stopping));
  void recovery.then(async (state) => {
    hasLeftovers = state === 'leftovers_remain';
    // Before any job, since a sync would hide that a task's work has landed.
    await noticeAllLanded(services).catch((error: unknown) =>
      log.error('The open tasks could not be compared with their targets', error),
    );
    if (isShuttingDown) return;
    queue.start(jobs);
    const watches = [
      beginWatchingTargets(services),
      beginWatchingBranches(services),
      beginWatchingRequests(services),
    ];
    stopWatching = () => watches.forEach((stop) => stop());
  });
  return { shutDown };
}
