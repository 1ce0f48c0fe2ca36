import { writeSync } from 'node:fs';
import { diskProblem } from '../../shared/disk-problem';
import type { ProjectId } from '../../shared/ids';
import { problemOf } from '../../shared/refusal';
import type { StartReport } from '../../shared/wire';
import { ProjectLayout } from '../home/layout';
import { lazyHome } from '../home/lazy-home';
import { logTo } from '../home/log';
import { RotatingFile } from '../home/rotating-file';
import { startDaemon } from './daemon';

const LOG_BYTES = 5 * 1024 * 1024;

// VS Code's Electron may be the Node that runs this. It takes a file named *.asar for a folder, and
// its variable would turn an Electron program that the daemon runs, such as a notifier, into Node.
Object.assign(process, { noAsar: true });
delete process.env.ELECTRON_RUN_AS_NODE;

const layout = new ProjectLayout(lazyHome(process.env), process.argv[2] as ProjectId);
const logFile = new RotatingFile(layout.log, LOG_BYTES);
const log = logTo((line) => logFile.append(line));

function report(state: StartReport): void {
  try {
    writeSync(1, `${JSON.stringify(state)}\n`);
  } catch {
    // The launcher has stopped listening: it reached a daemon, or was itself ended.
  }
}

// One bad request or one broken stream must not take every task's agent down with it.
process.on('uncaughtException', (error) => log.error('Uncaught exception', error));
process.on('unhandledRejection', (error) => log.error('Unhandled rejection', error));

void start();

async function start(): Promise<void> {
  try {
    const daemon = await startDaemon(layout, __dirname, log);
    report({ state: daemon === null ? 'lock_taken' : 'ready' });
    if (daemon === null) process.exit(0);
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
      process.on(signal, () => daemon.shutDown(`it got ${signal}`));
    }
  } catch (error) {
    log.error('The daemon could not start', error);
    report({ state: 'failed', problem: diskProblem(error, layout.folder) ?? problemOf(error) });
    process.exit(1);
  }
}
