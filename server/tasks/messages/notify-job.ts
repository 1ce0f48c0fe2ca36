import { spawn } from 'node:child_process';
import { oneLine, plainText } from '../../../shared/plain-text';
import type { ConfigFile } from '../../config/config-file';
import { pickEnvironment, type Variables } from '../../home/pick-environment';
import type { JobRun } from '../../jobs/queue';
import type { RunnerSite } from '../../runner/select-runner';
import type { Job } from '../../store/job-table';
import type { Store } from '../../store/store';

interface Collaborators {
  store: Store;
  configFile: ConfigFile;
  site: RunnerSite;
}

/** What a desktop notifier or curl needs. No model credential is among them. */
const INHERITED = [
  ...['PATH', 'HOME', 'USER', 'LANG', 'LC_*', 'TZ', 'TMPDIR', 'XDG_*', 'WSL*'],
  ...['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'DBUS_SESSION_BUS_ADDRESS'],
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY', 'http_proxy', 'https_proxy', 'no_proxy'],
];
const TIME_LIMIT_SECONDS = 30;
const LONGEST_TEXT = 4000;
const SUBJECT = 'notify_command';

/** Runs `daemon.notify_command` once for a message. A failure is itself filed, and not announced. */
export async function notifyJob(
  { store, configFile, site }: Collaborators,
  job: Job<'notify'>,
  { signal }: JobRun,
): Promise<void> {
  const command = configFile.read().config.daemon.notify_command;
  const message = store.messages.get(job.payload.message);
  if (command === undefined || message === null) return;

  const { problem, task } = message;
  const body = [problem.message, problem.remedy.next, problem.remedy.command ?? ''].join('\n');
  // Only as variables, so that no word of an agent's ever reaches the shell as code.
  const env = {
    ...pickEnvironment(site.env, INHERITED),
    LAZY_MESSAGE_ID: String(message.id),
    LAZY_MESSAGE_TITLE: oneLine(message.title).slice(0, LONGEST_TEXT),
    LAZY_MESSAGE_BODY: plainText(body).trim().slice(0, LONGEST_TEXT),
    LAZY_TASK: task === null ? '' : store.tasks.get(task).code,
  };
  const failure = await runCommand(command, site.projectRoot, env, signal);
  signal.throwIfAborted();
  if (failure === null) {
    store.messages.resolve(SUBJECT);
    return;
  }
  store.messages.insert({
    task: null,
    subject: SUBJECT,
    title: 'A notification was not sent',
    problem: {
      code: 'notify_failed',
      message: `daemon.notify_command ${failure}`,
      remedy: {
        next: 'Correct it in lazy.toml.',
        command: 'lazy config get daemon.notify_command',
      },
    },
  });
}

/** Null for success, and otherwise the end of a sentence about the command. */
function runCommand(
  command: string,
  cwd: string,
  env: Variables,
  signal: AbortSignal,
): Promise<string | null> {
  const child = spawn('sh', ['-c', command], {
    cwd,
    env,
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let complaint = '';
  child.stderr.on(
    'data',
    (chunk: Buffer) => (complaint = (complaint + chunk.toString()).slice(-500)),
  );

  return new Promise((resolve) => {
    const settle = (failure: string | null): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      child.stderr.destroy();
      resolve(failure);
    };
    const end = (): void => {
      try {
        if (child.pid !== undefined) process.kill(-child.pid, 'SIGKILL');
      } catch {
        // The group has ended by itself.
      }
      settle(`did not end within ${TIME_LIMIT_SECONDS} seconds.`);
    };
    const timer = setTimeout(end, TIME_LIMIT_SECONDS * 1000);
    signal.addEventListener('abort', end);
    child.once('error', (error) => settle(`could not be started: ${error.message}.`));
    // A command that succeeds may leave something in the background that holds its stderr.
    child.once('exit', (code) => code === 0 && settle(null));
    child.once('close', (code, by) =>
      settle(`ended with ${code ?? by}. ${oneLine(complaint)}`.trim()),
    );
  });
}
