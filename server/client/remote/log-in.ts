import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import type { CredentialPlace } from '../../../shared/credential-variables';
import { DEVICE_PATHS, type DeviceChallenge } from '../../../shared/device-login';
import { JOIN_API_PATH, JOIN_PATH, type JoinRequest } from '../../../shared/invitation-link';
import { problemOf, Refusal } from '../../../shared/refusal';
import { teamUrl } from './address';
import { connectToTeam, type TeamOptions } from './connect-to-team';
import { type Login, Logins } from './logins';
import { notATeam, refusalOf, unreachable } from './problems';
import type { Answer, Approach } from './team-network';

export interface LogInOptions extends Omit<TeamOptions, 'channel'> {
  /** The login applies to the checkout that holds it, or else to the folder. */
  folder: string;
  /** What the sign-in is listed as, in front of this machine's name. */
  program?: string;
  /** Shows what the person has to confirm in a browser. Not called for an invitation. */
  onCode(challenge: { code: string; url: string; expiresInSeconds: number }): void;
}

export interface LoggedIn extends Login {
  /** Null when the token of an earlier login still works, and was kept. */
  keptIn: CredentialPlace | null;
  keychainFault: string | null;
}

export interface LoggedOut {
  origin: string;
  folders: string[];
  /** Why the server could not be told. The token is forgotten all the same. */
  notRevoked: string | null;
}

/** `address` is an invitation's link, or the team's plain address. */
export async function logIn(address: string, options: LogInOptions): Promise<LoggedIn> {
  const { home, env, folder } = options;
  const url = teamUrl(address);
  const { origin } = url;
  if (!existsSync(folder)) {
    throw new Refusal('folder_not_found', `There is no folder ${folder}.`, {
      next: 'Log in from the folder where you will run lazy.',
    });
  }
  const logins = new Logins(home, env);
  const hasOne = logins.has(origin);
  const invitation = invitationIn(url);
  if (invitation === null && hasOne && (await stillWorks(origin, options))) {
    return { ...logins.bind(folder, origin), keptIn: null, keychainFault: null };
  }

  const client = `${options.program ?? 'lazy'} on ${hostname().slice(0, 60)}`;
  const answer = await (invitation === null
    ? approvalInBrowser(origin, client, options)
    : send(origin, JOIN_API_PATH, { code: invitation, client } satisfies JoinRequest, options));
  const token = (answer.body as { token?: unknown } | null)?.token;
  if (answer.status >= 300 || typeof token !== 'string') throw refusalOf(origin, answer);
  // Nobody will hold the token that this one replaces.
  if (hasOne) await revoke(origin, logins, options);
  const { keptIn, keychainFault } = await logins.keep(origin, token);
  return { ...logins.bind(folder, origin), keptIn, keychainFault };
}

export async function logOut(
  origin: string,
  options: Omit<TeamOptions, 'channel'>,
): Promise<LoggedOut> {
  const logins = new Logins(options.home, options.env);
  const notRevoked = await revoke(origin, logins, options);
  return { origin, folders: await logins.forget(origin), notRevoked };
}

function invitationIn(url: URL): string | null {
  return url.pathname === JOIN_PATH ? url.hash.slice(1) : null;
}

async function stillWorks(origin: string, options: TeamOptions): Promise<boolean> {
  try {
    (await connectToTeam(origin, options)).client.close();
    return true;
  } catch (error) {
    if (['login_revoked', 'keychain_unavailable'].includes(problemOf(error).code)) return false;
    throw error;
  }
}

async function approvalInBrowser(
  origin: string,
  client: string,
  options: LogInOptions,
): Promise<Answer> {
  const begun = await send(origin, DEVICE_PATHS.begin, { client }, options);
  if (begun.status !== 200) throw refusalOf(origin, begun);
  const { code, secret, expiresInSeconds = 0 } = (begun.body ?? {}) as Partial<DeviceChallenge>;
  if (typeof code !== 'string' || !/^[A-Z-]{1,20}$/.test(code)) throw notATeam(origin);
  options.onCode({ code, url: `${origin}${DEVICE_PATHS.page}?code=${code}`, expiresInSeconds });
  for (;;) {
    // The daemon holds each request until there is news, or a proxy might tire of it.
    const answer = await send(origin, DEVICE_PATHS.collect, { secret }, options);
    if (answer.status !== 202) return answer;
  }
}

/** Says why it failed, or gives null. */
async function revoke(origin: string, logins: Logins, approach: Approach): Promise<string | null> {
  try {
    const token = await logins.token(origin);
    const answer = await send(origin, DEVICE_PATHS.logOut, {}, { ...approach, token });
    return answer.status === 204 ? null : refusalOf(origin, answer).message;
  } catch (error) {
    return problemOf(error).message;
  }
}

async function send(
  origin: string,
  path: string,
  body: object,
  approach: Approach,
): Promise<Answer> {
  const { post } = await import('./team-network');
  return post(new URL(path, origin), body, approach).catch((error: unknown) => {
    approach.signal?.throwIfAborted();
    throw unreachable(origin, error);
  });
}
