import { describeKeychainFault, describeMissing } from '../../../shared/credential-variables';
import { oneLine } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import { teamUrl } from '../../client/remote/address';
import { Logins } from '../../client/remote/logins';
import { openBrowser } from '../open-browser';
import { indent } from '../output/style';
import { paragraphs } from '../output/task-text';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

const HELP = `
  lazy login https://lazy.example.com    confirm a code in a browser that is signed in
  lazy login 'LINK'                      use up an invitation

The login applies to this checkout, or outside one to this folder. LAZY_URL chooses one anywhere.`;

export const loginCommands: Register = (program, action) => {
  program
    .command('login')
    .description("have lazy in this folder work with a team's daemon")
    .argument('[url]', "the team's address or an invitation (default: this folder's address)")
    .option('--no-open', 'print where to confirm the code, and open no browser')
    .addHelpText('after', HELP)
    .action(action(login));
  program
    .command('logout')
    .description("revoke your token for a team's daemon, and forget it")
    .argument('[url]', "the team's address (default: this folder's)")
    .action(action(logout));
};

async function login(
  session: Session,
  url: string | undefined,
  { open }: { open: boolean },
): Promise<void> {
  const address = url ?? session.login?.origin;
  if (address === undefined) {
    throw new UsageError("Give the team's address, or the invitation that you were sent.", {
      next: 'For example:',
      command: 'lazy login https://lazy.example.com',
    });
  }
  const { home, folder } = session;
  const { env } = process;
  const { logIn } = await import('../../client/remote/log-in');
  const made = await logIn(address, {
    home,
    env,
    folder,
    program: 'CLI',
    onCode({ code, url: page, expiresInSeconds }) {
      const minutes = Math.round(expiresInSeconds / 60);
      session.notice(
        `Your code is ${code}. Within ${minutes} minutes, approve it in a browser that is signed in:`,
      );
      session.notice(indent(page));
      if (open && session.isInteractive) void openBrowser(page);
    },
  });
  if (made.keychainFault !== null) session.notice(describeKeychainFault(made.keychainFault));
  if (env.LAZY_URL?.trim() && !env.LAZY_URL.includes(new URL(made.origin).host)) {
    session.notice('LAZY_URL names another address, and wins for as long as it is set.');
  }

  const { connectToTeam } = await import('../../client/remote/connect-to-team');
  const { client } = await connectToTeam(made.origin, { home, env });
  const [{ member }, { missing = [] }] = await Promise.all([
    client.call('lazy/team/me', {}),
    client.call('lazy/auth/list', {}),
  ]).finally(client.close);
  const who = member === null ? '' : ` as ${oneLine(member.name)} (${oneLine(member.role)})`;
  await session.print({ url: made.origin, folder: made.folder, member }, () =>
    paragraphs(
      `Logged in to ${made.origin}${who}.\nIn ${made.folder}, lazy now works with that daemon.`,
      toConnect(missing),
    ),
  );
}

function toConnect(missing: string[]): string {
  if (missing.length === 0) return '';
  const commands = missing.map((name) => indent(`lazy auth set ${oneLine(name)}`));
  return [oneLine(describeMissing(missing)), ...commands].join('\n');
}

async function logout(session: Session, url: string | undefined): Promise<void> {
  const { home } = session;
  const { env } = process;
  const origin = url === undefined ? session.login?.origin : teamUrl(url).origin;
  if (origin === undefined || !new Logins(home, env).knows(origin)) {
    const place = origin === undefined ? `in ${session.folder}` : `to ${origin}`;
    throw new Refusal('not_logged_in', `You are not logged in ${place}.`, {
      next: "Run this where you logged in, or give the team's address.",
    });
  }
  const { logOut } = await import('../../client/remote/log-in');
  const { folders, notRevoked } = await logOut(origin, { home, env });
  if (notRevoked !== null) {
    const message = `${notRevoked} The token is gone from this machine, but was not revoked. Sign it out in the dashboard's settings.`;
    session.notice(message);
  }
  await session.print(
    { url: origin, folders, revoked: notRevoked === null },
    () => `Logged out of ${origin}.`,
  );
}
