import {
  CREDENTIAL_VARIABLES,
  describeKeychainFault,
  describeKind,
  describeMissing,
  describeSource,
} from '../../../shared/credential-variables';
import { FORGE_KINDS } from '../../../shared/forge';
import { FORGE_TOKEN_GUIDES, isForgeToken } from '../../../shared/forge-tokens';
import { nearestName } from '../../../shared/nearest-name';
import type { Input, Result } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { StoredCredentials } from '../../home/stored-credentials';
import { pipedText } from '../long-text';
import { renderTable } from '../output/table';
import { paragraphs } from '../output/task-text';
import { askSecret } from '../questions';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

const ANTHROPIC_GUIDE = `Claude Code takes either of these:
  - a token for a Claude subscription: run "claude setup-token" and copy what it prints;
  - an API key from the Claude Console.`;

const HELP = `
${ANTHROPIC_GUIDE}
Pi takes the same. Codex takes an API key named openai, and Cursor one named cursor.

Credentials serve all of your projects. They are kept in the system's keychain or, without one or
with LAZY_KEYCHAIN=off, in a file that only you can read. An agent never gets one: it holds a
placeholder, which the daemon swaps on the way to the provider. Without a stored one, the daemon
uses ANTHROPIC_API_KEY, CLAUDE_CODE_OAUTH_TOKEN, OPENAI_API_KEY or CURSOR_API_KEY if it started
with them.

A forge's token is named github, gitlab or gitea, or else after the forge's host. Without a stored
one, the daemon uses its GH_TOKEN, GITLAB_TOKEN, GITEA_TOKEN and the like, then asks gh or glab.

Logged in to a team, these commands act on your own credentials there, which only your turns spend.
The project's, and the tokens of forges and registries, are stored at the server.`;

export const authCommands: Register = (program, action) => {
  const auth = program
    .command('auth')
    .description('store the credentials that agents spend, and the tokens of forges')
    .addHelpText('after', HELP);
  auth
    .command('list', { isDefault: true })
    .description('list the credentials that lazy can see, never their values')
    .action(action(list));
  auth
    .command('set')
    .description('store a credential, from a hidden prompt or stdin')
    .argument(
      '[name]',
      'a forge, or what the credential key of an agent profile or a registry calls it',
      'anthropic',
    )
    .option('--oauth', 'it is a subscription token, whatever it looks like')
    .addHelpText('after', HELP)
    .action(action(set));
  auth
    .command('remove')
    .description('remove a stored credential')
    .argument('<name>')
    .action(action(remove));
};

async function list(session: Session): Promise<void> {
  const { credentials, missing = [] }: Result<'lazy/auth/list'> = isInProject(session)
    ? await session.call('lazy/auth/list', {})
    : { credentials: storedHere(session).list() };
  if (missing.length > 0 && credentials.length > 0) {
    session.notice(describeMissing(missing));
  }
  await session.print(credentials, () =>
    credentials.length === 0
      ? paragraphs(
          session.login === null ? 'lazy has no credential.' : 'You have connected no credential.',
          ANTHROPIC_GUIDE,
          `Store it with: lazy auth set ${missing[0] ?? 'anthropic'}`,
        )
      : renderTable(
          ['NAME', 'KIND', 'SOURCE'],
          credentials.map((each) => [
            each.name,
            describeKind(each),
            each.source === 'stored' ? describeSource(each) : each.source,
          ]),
        ),
  );
}

async function set(session: Session, name: string, options: { oauth?: boolean }): Promise<void> {
  if (/^(sk-|gh[pousr]_|github_pat_|glpat-|[\da-f]{40}$)|^.{41}/.test(name)) {
    throw new UsageError('That looks like the credential itself, where its name belongs.', {
      next: "Remove it from your shell's history, and paste it when you are asked.",
      command: 'lazy auth set anthropic',
    });
  }
  const usual = nearestName(name, [...Object.keys(CREDENTIAL_VARIABLES), ...FORGE_KINDS]);
  if (usual !== undefined && usual !== name) {
    const message = isForgeToken(usual)
      ? `lazy looks for a forge's token under "${usual}", or under its host's name.`
      : `Agents look for "${usual}", and will use "${name}" only if their profile names it.`;
    session.notice(message);
  }
  const secret = await secretFor(session, name);
  const stored = await store(session, { name, secret, kind: options.oauth ? 'oauth' : undefined });
  if (stored.keychainFault) {
    session.notice(describeKeychainFault(stored.keychainFault));
  }
  const reach = session.login === null ? '' : `, for your own turns at ${session.login.origin}`;
  await session.print(stored, () => `Stored the ${describeKind(stored)} as ${name}${reach}.`);
}

async function store(
  session: Session,
  params: Input<'lazy/auth/set'>,
): Promise<Result<'lazy/auth/set'>> {
  if (isInProject(session)) return session.call('lazy/auth/set', params);
  const { name, secret, kind } = params;
  return storedHere(session).set(name, secret, kind);
}

async function secretFor(session: Session, name: string): Promise<string> {
  if (session.isInteractive) {
    if (name === 'anthropic') process.stderr.write(`${ANTHROPIC_GUIDE}\n`);
    if (isForgeToken(name)) process.stderr.write(`${FORGE_TOKEN_GUIDES[name]}\n`);
    return askSecret(`Paste the credential for ${name}`);
  }
  const piped = await pipedText();
  if (piped !== null) return piped;
  throw new UsageError('No credential came on stdin, and there is no terminal to ask in.', {
    next: 'Pipe it in, so that it stays out of your shell history.',
    command: `lazy auth set ${name} < key.txt`,
  });
}

async function remove(session: Session, name: string): Promise<void> {
  const removed = isInProject(session)
    ? (await session.call('lazy/auth/remove', { name })).removed
    : await storedHere(session).remove(name);
  if (!removed) {
    throw new Refusal('credential_not_found', `No credential is stored as ${name}.`, {
      next:
        session.login === null
          ? 'See which there are. One from the environment goes when the daemon restarts without it.'
          : 'See which you have connected.',
      command: 'lazy auth list',
    });
  }
  await session.print({ name, removed }, () => `Removed ${name}.`);
}

function storedHere({ home }: Session): StoredCredentials {
  return new StoredCredentials(home, { env: process.env });
}

/** Credentials belong to the user, so they can be managed where there is no daemon to ask. */
function isInProject(session: Session): boolean {
  if (session.login !== null) return true;
  try {
    session.project();
    return true;
  } catch (error) {
    if (error instanceof Refusal && ['not_a_repository', 'not_initialized'].includes(error.code)) {
      return false;
    }
    throw error;
  }
}
