import { type Context, Hono } from 'hono';
import { z } from 'zod';
import { DEVICE_PATHS } from '../../../shared/device-login';
import { personName } from '../../../shared/protocol/team';
import type { Problem } from '../../../shared/refusal';
import { DEVICE_CODE_MS, DeviceLogins } from '../../team/device-logins';
import { actorOf } from '../../team/team';
import { bearerSession } from './bearer-token';
import {
  DEVICE_DECISION_PATH,
  DEVICE_PAGE,
  DEVICE_POLICY,
  DEVICE_REQUEST_PATH,
} from './device-page';
import { PROBLEMS } from './problems';
import type { Env, Site } from './routes';

/** Well within what a reverse proxy waits for an answer. */
const HOLD_MS = 20_000;

const typedCode = z.object({ code: z.string().max(40) });

const MALFORMED: Problem = {
  code: 'invalid_params',
  message: 'The request is not one that lazy makes.',
  remedy: { next: 'Log in with a current lazy.' },
};
const CROWDED: Problem = {
  code: 'too_many_logins',
  message: 'Too many logins are waiting for approval.',
  remedy: { next: `Try again in ${DEVICE_CODE_MS / 60_000} minutes, or use an invitation.` },
};
const NO_SUCH_CODE: Problem = {
  code: 'code_invalid',
  message: `No login is waiting with that code. One works once, within ${DEVICE_CODE_MS / 60_000} minutes.`,
  remedy: { next: 'Log in again for a new one.' },
};
const DENIED: Problem = {
  code: 'login_denied',
  message: 'The login was denied in the browser.',
  remedy: { next: 'If that was a slip, log in again.' },
};

/** How a CLI or an editor gets a token from a browser that is signed in, and gives it up. */
export function deviceRoutes(site: Site): Hono<Env> {
  const { team, signIns } = site;
  const logins = new DeviceLogins();
  const app = new Hono<Env>();

  function post<Body>(
    path: string,
    schema: z.ZodType<Body>,
    answer: (c: Context<Env>, body: Body) => Response | Promise<Response>,
  ): void {
    app.post(path, async (c, next) => {
      if (!team.isEnabled) return next();
      const parsed = schema.safeParse(c.var.body);
      return parsed.success ? answer(c, parsed.data) : c.json({ error: MALFORMED }, 400);
    });
  }

  function noSuchCode(c: Context<Env>): Response {
    team.recordFailedSignIn(NO_SUCH_CODE.code, { by: 'code' });
    return c.json({ error: NO_SUCH_CODE }, 401);
  }

  post(DEVICE_PATHS.begin, z.object({ client: personName }), (c, { client }) => {
    const challenge = logins.begin(client, site.limit.addressOf(c.env.incoming));
    return challenge === null ? c.json({ error: CROWDED }, 429) : c.json(challenge);
  });

  post(DEVICE_PATHS.collect, z.object({ secret: z.string().max(200) }), async (c, { secret }) => {
    const found = await logins.collect(secret, HOLD_MS);
    if (found === 'waiting') return c.json({}, 202);
    if (found === null) return noSuchCode(c);
    const { client: label, verdict } = found;
    if (verdict === 'denied') return c.json({ error: DENIED }, 403);
    // An approval does not outlive the sign-in that gave it.
    if (!signIns.isSignedIn(verdict.browser)) return noSuchCode(c);
    return c.json({ token: team.admit(verdict.member, { kind: 'client', label, by: 'code' }) });
  });

  app.get(DEVICE_PATHS.page, async (c, next) =>
    c.var.session?.member
      ? c.html(DEVICE_PAGE, 200, { 'Content-Security-Policy': DEVICE_POLICY })
      : next(),
  );

  post(DEVICE_REQUEST_PATH, typedCode, (c, { code }) => {
    const { session } = c.var;
    if (!session?.member) return c.json({ error: PROBLEMS[401] }, 401);
    const { email, role } = team.current(session.member);
    const request = logins.describe(code);
    return request === null ? noSuchCode(c) : c.json({ ...request, email, role });
  });

  post(DEVICE_DECISION_PATH, typedCode.extend({ approve: z.boolean() }), (c, { code, approve }) => {
    const { session } = c.var;
    if (!session?.member) return c.json({ error: PROBLEMS[401] }, 401);
    const verdict = approve ? { member: session.member, browser: session.browser } : 'denied';
    return logins.decide(code, verdict) ? c.json({}) : noSuchCode(c);
  });

  // A token that is dead already gets the same answer, since that is what was asked for.
  post(DEVICE_PATHS.logOut, z.object({}), (c) => {
    const session = bearerSession(signIns, c.req.header('Authorization'));
    if (session?.member) {
      team.record({ actor: actorOf(team.current(session.member)), action: 'sign_out' });
      signIns.signOut({}, session.browser);
    }
    return c.body(null, 204);
  });
  return app;
}
