import type { HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { isDashboardPath, SIGN_IN_PATH, taskHref } from '../../../shared/dashboard-address';
import type { Services } from '../services';
import { admit } from './admission';
import { readAsset } from './assets';
import { deviceRoutes } from './device-routes';
import { appPolicy } from './headers';
import { joinRoutes } from './join-routes';
import { readJsonBody } from './json-body';
import { oidcRoutes, providerName } from './oidc-routes';
import { appPage, NOTICE_POLICY, SIGN_IN_PAGE, SPENT_LINK_PAGE, wrongHostPage } from './pages';
import { PROBLEMS, type ProblemStatus } from './problems';
import type { Session, SessionCookie } from './session-cookie';
import type { SignInLimit } from './sign-in-limit';
import { teamSignInPage, teamSpentLinkPage } from './team-pages';

export interface Site extends Pick<
  Services,
  'web' | 'signIns' | 'store' | 'team' | 'log' | 'configFile' | 'credentials' | 'site' | 'layout'
> {
  limit: SignInLimit;
  cookie: SessionCookie;
  /** The folder of the built UI, and the hash of the build. */
  assets: { folder: string; hash: string };
}

export interface Env {
  Bindings: HttpBindings;
  Variables: { origin: string; session: Session | null; body: unknown };
}

const NOT_A_PAGE = /^\/(?:api\/|assets\/|rpc$)/;

/** Each step lets through only what the steps after it may see. */
export function routes(site: Site): Hono<Env> {
  const { web, signIns, team, log, cookie, assets } = site;
  const app = new Hono<Env>();

  app.use(async (c, next) => {
    const address = await web.address();
    const { headers } = c.env.incoming;
    const reads = ['GET', 'HEAD'].includes(c.req.method);
    const admission = admit(reads ? 'reads' : 'may_change', headers, address);
    if (admission.outcome === 'wrong_host') return refuse(c, 421, wrongHostPage(address.origin));
    if (admission.outcome !== 'admitted') return refuse(c, 403);
    c.set('origin', admission.origin);
    c.set('session', cookie.sessionIn(headers.cookie));
    return next();
  });

  app.use(site.limit.middleware);
  app.post('*', async (c, next) => {
    // Only a team's routes read a body.
    const body = team.isEnabled ? await readJsonBody(c.env.incoming) : { value: null };
    if (body === 'too_large') return refuse(c, 413);
    c.set('body', body.value);
    return next();
  });

  function signInPage(to: string): string {
    return team.isEnabled ? teamSignInPage({ provider: providerName(site), to }) : SIGN_IN_PAGE;
  }

  function spentLinkPage(to: string): string {
    return team.isEnabled
      ? teamSpentLinkPage({ provider: providerName(site), to })
      : SPENT_LINK_PAGE;
  }

  app.get(SIGN_IN_PATH, (c) => {
    const { ticket, to = '/' } = c.req.query();
    // A link checker asks with HEAD, and must not use the link up.
    const isTried = c.req.method === 'GET' && ticket !== undefined;
    const holder = isTried ? signIns.spendTicket(ticket) : null;
    const { origin, session } = c.var;
    if (holder === null && session === null) {
      if (isTried) team.recordFailedSignIn('link_invalid', { by: 'link' });
      return refuse(c, 401, ticket === undefined ? signInPage(to) : spentLinkPage(to));
    }
    if (holder !== null && holder.member !== session?.member) {
      const label = c.req.header('User-Agent') ?? '';
      const secret =
        holder.member === null
          ? signIns.admit(label)
          : team.admit(holder.member, { kind: 'browser', label, by: 'link' });
      // The browser was someone else's, whose cookie is about to be replaced.
      if (session !== null) signIns.signOut({}, session.browser);
      c.header('Set-Cookie', cookie.header(secret, origin));
    }
    return c.redirect(new URL(isDashboardPath(to) ? to : '/', origin), 303);
  });

  app.route('/', joinRoutes(site));
  app.route('/', oidcRoutes(site));
  app.route('/', deviceRoutes(site));

  app.use(async (c, next) => {
    if (c.var.session !== null) return next();
    const { pathname, search } = new URL(c.req.url);
    return refuse(c, 401, signInPage(pathname + search));
  });

  app.get('/api/session', (c) => c.body(null, 204));
  app.get('/rpc', (c) => refuse(c, 426));
  app.get('/assets/:name', async (c) => {
    const asset = await readAsset(assets.folder, c.req.param('name'));
    if (asset === null) return refuse(c, 404);
    const tag = `"${assets.hash}"`;
    c.header('ETag', tag);
    c.header('Cache-Control', 'private, no-cache');
    // A worker is bound by the policy of its own script.
    c.header('Content-Security-Policy', appPolicy(c.var.origin));
    if (c.req.header('If-None-Match') === tag) return c.body(null, 304);
    return c.body(asset.bytes, 200, { 'Content-Type': asset.type });
  });
  app.get('/review/:task', (c) => {
    const { search } = new URL(c.req.url);
    return c.redirect(taskHref(c.req.param('task')) + search, 308);
  });
  app.get('*', (c) => {
    const { origin, session } = c.var;
    if (NOT_A_PAGE.test(c.req.path)) return refuse(c, 404);
    if (session !== null) c.header('Set-Cookie', cookie.header(session.secret, origin));
    const page = appPage(session?.member ?? null);
    return c.html(page, 200, { 'Content-Security-Policy': appPolicy(origin) });
  });
  app.all('*', (c) => {
    c.header('Allow', 'GET, HEAD');
    return refuse(c, 405);
  });

  app.onError((error, c) => {
    log.error('A request to the dashboard failed', error);
    return refuse(c, 500);
  });
  return app;
}

function refuse(c: Context<Env>, status: ProblemStatus, page?: string): Response {
  if (page === undefined || NOT_A_PAGE.test(c.req.path)) {
    return c.json({ error: PROBLEMS[status] }, status);
  }
  return c.html(page, status, { 'Content-Security-Policy': NOTICE_POLICY });
}
