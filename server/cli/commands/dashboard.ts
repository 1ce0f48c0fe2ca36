import { lookup } from 'node:dns/promises';
import { Option } from 'commander';
import { DASHBOARD_HOSTNAME } from '../../../shared/dashboard-address';
import { counted } from '../../../shared/plain-text';
import { ago } from '../../../shared/time-text';
import { webLink } from '../../client/remote/address';
import { openBrowser } from '../open-browser';
import { renderTable } from '../output/table';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

interface DashboardOptions {
  print?: boolean;
  open: boolean;
  as?: string;
  sessions?: boolean;
  signOut?: string;
}

const HOSTS_ADVICE = `This machine does not resolve ${DASHBOARD_HOSTNAME}, though Chrome and Firefox do so themselves.
If your browser cannot reach it, add this line to /etc/hosts: 127.0.0.1 ${DASHBOARD_HOSTNAME}`;

export const dashboardCommand: Register = (program, action) => {
  program
    .command('dashboard')
    .description('sign your browser in, and open the dashboard')
    .argument('[task]', "go to this task's page")
    .option('--print', 'print the one-time sign-in link, and open nothing')
    .option('--no-open', 'the same as --print')
    .addOption(
      new Option(
        '--as <email>',
        "at a team's server: sign in as this member (default: the earliest admin)",
      ).conflicts(['sessions', 'signOut']),
    )
    .addOption(
      new Option('--sessions', 'list the browsers that are signed in').conflicts([
        'print',
        'open',
        'signOut',
      ]),
    )
    .addOption(
      new Option('--sign-out <id>', 'sign out one browser, or "all"').conflicts(['print', 'open']),
    )
    .action(action(dashboard));
};

async function dashboard(
  session: Session,
  task: string | undefined,
  options: DashboardOptions,
): Promise<void> {
  if (!options.sessions && options.signOut === undefined) return signIn(session, task, options);
  if (task !== undefined) {
    throw new UsageError('A browser is signed in to the whole project, not to a task.', {
      next: `Leave "${task}" out.`,
    });
  }
  return options.signOut === undefined ? list(session) : signOut(session, options.signOut);
}

async function signIn(
  session: Session,
  task: string | undefined,
  { print, open, as }: DashboardOptions,
): Promise<void> {
  const path =
    task === undefined ? '/' : `/tasks/${(await session.call('lazy/tasks/get', { task })).code}`;
  const url = webLink((await session.call('lazy/dashboard/link', { path, as })).url);
  const { origin, hostname } = new URL(url);
  const isWatched = session.isInteractive && process.stdout.isTTY && !session.json;
  const opened = isWatched && open && !print && (await openBrowser(url));
  await session.print({ url }, () => (opened ? `Opened ${origin}${path} in your browser.` : url));
  if (!isWatched) return;
  if (!opened) session.notice('That link signs one browser in. Run this again for another.');
  if (hostname === DASHBOARD_HOSTNAME)
    await lookup(hostname).catch(() => session.notice(HOSTS_ADVICE));
}

async function list(session: Session): Promise<void> {
  const { sessions } = await session.call('lazy/dashboard/sessions', {});
  const isTeam = sessions.some(({ member }) => member !== undefined);
  await session.print(sessions, () =>
    sessions.length === 0
      ? 'No browser is signed in.'
      : renderTable(
          ['ID', ...(isTeam ? ['MEMBER'] : []), 'BROWSER', 'SIGNED IN', 'LAST SEEN'],
          sessions.map(({ id, member, browser, createdAt, lastSeenAt }) => [
            id,
            ...(isTeam ? [member ?? ''] : []),
            browser,
            ago(createdAt),
            ago(lastSeenAt),
          ]),
        ),
  );
}

async function signOut(session: Session, id: string): Promise<void> {
  const result = await session.call(
    'lazy/dashboard/signOut',
    id === 'all' ? { all: true } : { id },
  );
  await session.print(result, () => `Signed out ${counted(result.signedOut, 'browser')}.`);
}
