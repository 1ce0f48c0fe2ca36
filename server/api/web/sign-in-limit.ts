import type { IncomingMessage } from 'node:http';
import type { MiddlewareHandler } from 'hono';
import { OIDC_PATHS, SIGN_IN_PATH } from '../../../shared/dashboard-address';
import { counted } from '../../../shared/plain-text';
import type { Problem } from '../../../shared/refusal';
import type { Services } from '../services';
import { bearerSession } from './bearer-token';
import { clientAddress } from './client-address';
import { FailureLimit } from './failure-limit';
import { NOTICE_POLICY } from './pages';
import type { Env } from './routes';
import { waitPage } from './team-pages';

/** The pages that try a secret, and the parameter that holds it. Every POST tries one too. */
const SECRET_IN_QUERY = new Map([
  [SIGN_IN_PATH, 'ticket'],
  [OIDC_PATHS.callback, 'state'],
]);
const FAILED = [400, 401, 403, 404, 410, 413];

export interface Wait {
  seconds: number;
  problem: Problem;
}

/** Has whoever keeps failing to sign in to a team wait. It never judges a sign-in that exists. */
export class SignInLimit {
  private readonly failures = new FailureLimit();

  constructor(private readonly project: Pick<Services, 'team' | 'configFile' | 'signIns'>) {}

  /** For the routes. One who is signed in has a count of their own, apart from their address's. */
  readonly middleware: MiddlewareHandler<Env> = async (c, next) => {
    const { team, signIns } = this.project;
    const isPage = c.req.method !== 'POST';
    const parameter = SECRET_IN_QUERY.get(c.req.path);
    const isAttempt = !isPage || (parameter !== undefined && c.req.query(parameter) !== undefined);
    if (!isAttempt || !team.isEnabled) return next();

    const session = c.var.session ?? bearerSession(signIns, c.req.header('Authorization'));
    const client = session?.member ?? this.addressOf(c.env.incoming);
    const wait = this.waitOf(client);
    if (wait === null) {
      await next();
      if (FAILED.includes(c.res.status)) this.failures.noteFailure(client);
      return undefined;
    }
    c.header('Retry-After', String(wait.seconds));
    return isPage
      ? c.html(waitPage(wait.problem), 429, { 'Content-Security-Policy': NOTICE_POLICY })
      : c.json({ error: wait.problem }, 429);
  };

  /** Counts a token that did not work, unless its sender has to wait already. */
  noteBadToken(request: IncomingMessage): Wait | null {
    if (!this.project.team.isEnabled) return null;
    const client = this.addressOf(request);
    const wait = this.waitOf(client);
    if (wait === null) this.failures.noteFailure(client);
    return wait;
  }

  addressOf({ socket, headers }: IncomingMessage): string {
    const { trusted_proxies } = this.project.configFile.read().config.server;
    return clientAddress(socket.remoteAddress, headers['x-forwarded-for'], trusted_proxies);
  }

  private waitOf(client: string): Wait | null {
    const seconds = this.failures.secondsToWait(client);
    if (seconds === 0) return null;
    const next = `Try again in ${counted(Math.ceil(seconds / 60), 'minute')}. Whoever is signed in can go on working.`;
    const message = 'Too many sign-ins from your address have failed.';
    return { seconds, problem: { code: 'too_many_attempts', message, remedy: { next } } };
  }
}
