import { counted, plainText } from '../../../shared/plain-text';
import type { DaemonStatus } from '../../../shared/protocol/daemon';
import { Refusal } from '../../../shared/refusal';
import { ago } from '../../../shared/time-text';
import { runningDaemons } from '../../client/all-daemons';
import { connectIfRunning } from '../../client/connect';
import { restartDaemon } from '../../client/restart-daemon';
import { stopDaemon } from '../../client/stop-daemon';
import { readOptionalFile } from '../../home/optional-file';
import { renderTable } from '../output/table';
import type { Register, Session } from '../session';
import { examine, reportChecks } from './doctor';
import { wholeNumber } from './numbers';
import { strayDaemons } from './stray-daemons';

const NOT_RUNNING = { running: false, pid: null, version: null, dashboardUrl: null };

export const daemonCommands: Register = (program, action) => {
  const daemon = program
    .command('daemon')
    .description("look after the project's daemon, which starts when it is needed");
  const add = (
    name: string,
    description: string,
    handler: (session: Session) => Promise<void>,
  ): void => {
    daemon.command(name).description(description).action(action(handler));
  };
  add('start', 'start it, unless it is running', start);
  add('stop', 'stop it; running turns resume when it next starts', stop);
  add('restart', "restart it, with this shell's environment", restart);
  add('status', 'say whether it is running, without starting it', status);
  add('health', 'check that it answers and could run a turn', health);
  daemon
    .command('logs')
    .description('print the end of its log')
    .option('-n, --lines <count>', 'how many lines', wholeNumber, 100)
    .action(action(logs));
  add('dashboard-url', "print the dashboard's address, which signs nobody in", dashboardUrl);
  add('list', 'list the daemons of all your projects', list);
  add('kill-stray', 'stop the daemons whose repository is gone', killStray);
};

async function start(session: Session): Promise<void> {
  session.requireLocal('a client cannot start that');
  await printStatus(session, await session.call('lazy/daemon/status', {}));
}

async function stop(session: Session): Promise<void> {
  session.requireLocal('a client cannot stop that');
  const pid = await stopDaemon(session.project().layout);
  await session.print({ running: false, stopped: pid }, () =>
    pid === null ? 'The daemon was not running.' : `Stopped the daemon (process ${pid}).`,
  );
}

async function restart(session: Session): Promise<void> {
  session.requireLocal('a client cannot restart that');
  await session.connect('existing', restartDaemon);
  await start(session);
}

async function status(session: Session): Promise<void> {
  const found = await inspect(session);
  if (found === null) await session.print(NOT_RUNNING, () => 'The daemon is not running.');
  else await printStatus(session, found);
}

function health(session: Session): Promise<void> {
  return reportChecks(session, async () => {
    if ((await inspect(session)) !== null) return examine(session, 'quick');
    throw new Refusal('daemon_not_running', 'The daemon is not running.', {
      next: 'Start it.',
      command: 'lazy daemon start',
    });
  });
}

async function logs(session: Session, options: { lines: number }): Promise<void> {
  session.requireLocal('its log is on that server');
  const { log, stderr } = session.project().layout;
  const text = [`${log}.1`, log].map((path) => readOptionalFile(path) ?? '').join('');
  const lines = text
    .split('\n')
    .filter((line) => line !== '')
    .slice(-options.lines);
  if (readOptionalFile(stderr)) {
    session.notice(`Node's own messages are in ${stderr}.`);
  }
  await session.print({ path: log, lines }, () => plainText(lines.join('\n')));
}

async function dashboardUrl(session: Session): Promise<void> {
  const { dashboardUrl: url } = await session.call('lazy/daemon/status', {});
  if (url === null) {
    throw new Refusal('no_dashboard_port', 'The dashboard has no port.', {
      next: 'Find out why.',
      command: 'lazy doctor',
    });
  }
  await session.print({ dashboardUrl: url }, () => url);
}

async function list(session: Session): Promise<void> {
  const daemons = (await runningDaemons(session.home)).map(({ layout, ...rest }) => ({
    project: layout.id,
    ...rest,
  }));
  await session.print(daemons, () =>
    daemons.length === 0
      ? 'No daemon is running.'
      : renderTable(
          ['PID', 'VERSION', 'PROJECT', 'ROOT'],
          daemons.map(({ pid, version, project, root, stray }) => [
            String(pid ?? '?'),
            version ?? 'no answer',
            project,
            `${stray ? '(stray) ' : ''}${root ?? 'unknown'}`,
          ]),
        ),
  );
}

async function killStray(session: Session): Promise<void> {
  const strays = await strayDaemons(session.home);
  await Promise.all(strays.map(({ layout }) => stopDaemon(layout)));
  const stopped = strays.map(({ pid, root }) => ({ pid, root }));
  await session.print(stopped, () => `Stopped ${counted(strays.length, 'stray daemon')}.`);
}

/** Neither starts nor replaces a daemon. */
async function inspect(session: Session): Promise<DaemonStatus | null> {
  if (session.login !== null) return session.call('lazy/daemon/status', {});
  const found = await connectIfRunning(session.project().layout);
  if (found === null) return null;
  try {
    return await found.client.call('lazy/daemon/status', {});
  } finally {
    found.client.close();
  }
}

function printStatus(session: Session, daemon: DaemonStatus): Promise<void> {
  const load = [
    `started ${ago(daemon.startedAt)}`,
    counted(daemon.runningJobs, 'running job'),
    counted(daemon.environments, 'environment'),
    `${Math.round(daemon.memoryBytes / 2 ** 20)} MiB`,
  ];
  return session.print({ running: true, ...daemon }, () =>
    [
      session.login === null
        ? `lazy ${daemon.version} is serving ${daemon.root} as process ${daemon.pid}.`
        : `lazy ${daemon.version} is serving the team at ${session.login.origin}.`,
      load.join(', '),
      ...(daemon.dashboardUrl === null ? [] : [`Dashboard: ${daemon.dashboardUrl}`]),
    ].join('\n'),
  );
}
