import { type Context, Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { isDashboardPath, OIDC_PATHS } from '../../../shared/dashboard-address';
import { Refusal } from '../../../shared/refusal';
import type { Provider } from '../../team/oidc/provider';
import { signInAccount } from '../../team/oidc/sign-in';
import { ATTEMPT_SECONDS, OidcAttempts } from './oidc-attempts';
import { NOTICE_POLICY } from './pages';
import type { Env, Site } from './routes';
import { failedSignInPage, signedInPage } from './team-pages';

/** It has to fit in a cookie. */
const LONGEST_PATH_BYTES = 2000;
const AS_NOTICE = { 'Content-Security-Policy': NOTICE_POLICY };

/** The causes that are not the visitor's, and so do not count against them. */
const OF_THE_SERVER = ['oidc_not_set_up', 'oidc_unreachable', 'oidc_wrong_client'];
/** The causes that another account may cure. */
const OF_THE_ACCOUNT = ['not_invited', 'email_not_verified', 'other_account'];

const NOT_BEGUN_HERE = new Refusal(
  'oidc_expired',
  `This sign-in did not begin in this browser within the last ${ATTEMPT_SECONDS / 60} minutes, or another has begun since.`,
  { next: 'Start again, with cookies allowed for this site.' },
);

/** The name of the provider that a team's sign-in page offers, or null. */
export function providerName({ team, configFile }: Site): string | null {
  const { issuer } = configFile.read().config.team.oidc;
  return issuer !== undefined && team.isEnabled ? new URL(issuer).hostname : null;
}

/** How a member signs in at an OpenID provider. */
export function oidcRoutes(site: Site): Hono<Env> {
  const { team, cookie, layout, signIns } = site;
  const app = new Hono<Env>();
  const attempts = new OidcAttempts();
  let loading: Promise<Provider> | undefined;
  const provider = (): Promise<Provider> =>
    (loading ??= import('../../team/oidc/provider').then(({ Provider }) => new Provider(site)));

  /** Lax, as it has to come back with the visit from the provider. No subdomain can set `__Host-`. */
  const attemptCookie = (origin: string): [string, Parameters<typeof setCookie>[3]] => {
    const secure = origin.startsWith('https:');
    const name = `${secure ? '__Host-' : ''}lazy-oidc-${layout.id}`;
    return [name, { secure, path: '/', httpOnly: true, sameSite: 'Lax', maxAge: ATTEMPT_SECONDS }];
  };

  app.get(OIDC_PATHS.start, async (c, next) => {
    if (providerName(site) === null) return next();
    const { origin } = c.var;
    const { to: asked = '/', account } = c.req.query();
    const isFit = isDashboardPath(asked) && Buffer.byteLength(asked) <= LONGEST_PATH_BYTES;
    const { attempt, sealed } = attempts.begin(isFit ? asked : '/');
    try {
      const url = await (await provider()).authorizationUrl(origin + OIDC_PATHS.callback, attempt);
      // Or the provider would send them straight back, as who they already are.
      if (account === 'other') url.searchParams.set('prompt', 'login');
      const [name, options] = attemptCookie(origin);
      setCookie(c, name, sealed, options);
      return c.redirect(url, 303);
    } catch (error) {
      return failed(c, error, attempt.to);
    }
  });

  app.get(OIDC_PATHS.callback, async (c, next) => {
    if (providerName(site) === null || c.req.method !== 'GET') return next();
    const { origin, session } = c.var;
    const [name, options] = attemptCookie(origin);
    const attempt = attempts.resume(getCookie(c, name) ?? '', c.req.query('state') ?? '');
    let email: string | null = null;
    try {
      if (attempt === null) throw NOT_BEGUN_HERE;
      deleteCookie(c, name, options);
      const returned = new URL(OIDC_PATHS.callback + new URL(c.req.url).search, origin);
      const account = await (await provider()).accountFrom(returned, attempt);
      ({ email } = account);
      const secret = signInAccount(site, account, c.req.header('User-Agent') ?? '');
      if (session !== null) signIns.signOut({}, session.browser);
      c.header('Set-Cookie', cookie.header(secret, origin), { append: true });
      return c.html(signedInPage(new URL(attempt.to, origin).href), 200, AS_NOTICE);
    } catch (error) {
      const who: Record<string, string> = email === null ? {} : { email: email.slice(0, 254) };
      if (error instanceof Refusal) team.recordFailedSignIn(error.code, { by: 'oidc', ...who });
      return failed(c, error, attempt?.to ?? '/');
    }
  });
  return app;
}

function failed(c: Context<Env>, error: unknown, to: string): Response {
  if (!(error instanceof Refusal)) throw error;
  const retry = OF_THE_ACCOUNT.includes(error.code) ? 'other_account' : 'same_account';
  const status = OF_THE_SERVER.includes(error.code) ? 503 : 401;
  return c.html(failedSignInPage(error, to, retry), status, AS_NOTICE);
}
