import { type Context, Hono } from 'hono';
import { z } from 'zod';
import { JOIN_API_PATH, JOIN_PATH, type JoinAnswer } from '../../../shared/invitation-link';
import { personName } from '../../../shared/protocol/team';
import type { Problem } from '../../../shared/refusal';
import type { Member } from '../../store/member-table';
import { acceptInvitation, INVITATION_DAYS, invitee } from '../../team/invitations';
import { BROWSER_JOIN_PATH, INVITATION_PATH, JOIN_PAGE, JOIN_POLICY } from './join-page';
import type { Env, Site } from './routes';

const joining = z.object({
  code: z.string().max(200),
  name: personName.optional(),
  client: personName.optional(),
});

const SPENT: Problem = {
  code: 'invitation_invalid',
  message: `This invitation no longer works. One works once, within ${INVITATION_DAYS} days, until a newer one replaces it.`,
  remedy: { next: 'Ask an admin of the team for a new one.' },
};

/** How someone who is not signed in trades an invitation for a cookie or a token. */
export function joinRoutes(site: Site): Hono<Env> {
  const { team, cookie } = site;
  const app = new Hono<Env>();

  /** `answer` gives null for a code that does not work. */
  function post(
    path: string,
    answer: (c: Context<Env>, request: z.infer<typeof joining>) => object | null,
  ): void {
    app.post(path, (c) => {
      if (!team.isEnabled) return c.json({ error: SPENT }, 401);
      const { data, error } = joining.safeParse(c.var.body);
      if (data === undefined) {
        const [issue] = error.issues;
        const field = String(issue?.path[0] ?? 'request');
        return c.json({ error: invalid(`The ${field} is not valid: ${issue?.message}.`) }, 400);
      }
      const found = answer(c, data);
      if (found !== null) return c.json(found);
      team.recordFailedSignIn(SPENT.code, { by: 'invitation' });
      return c.json({ error: SPENT }, 401);
    });
  }

  app.get(JOIN_PATH, async (c, next) =>
    team.isEnabled ? c.html(JOIN_PAGE, 200, { 'Content-Security-Policy': JOIN_POLICY }) : next(),
  );
  post(INVITATION_PATH, (_c, { code }) => {
    const member = invitee(site, code);
    return member && { member: shown(member) };
  });
  post(BROWSER_JOIN_PATH, (c, { code, name }) => {
    const label = c.req.header('User-Agent') ?? '';
    const joined = acceptInvitation(site, code, { kind: 'browser', label, name });
    if (joined === null) return null;
    c.header('Set-Cookie', cookie.header(joined.secret, c.var.origin));
    return { member: shown(joined.member) };
  });
  post(JOIN_API_PATH, (_c, { code, name, client = 'Command line' }): JoinAnswer | null => {
    const joined = acceptInvitation(site, code, { kind: 'client', label: client, name });
    return joined && { token: joined.secret, member: shown(joined.member) };
  });
  return app;
}

function shown({ id, email, name, role }: Member): JoinAnswer['member'] {
  return { id, email, name, role };
}

function invalid(message: string): Problem {
  const remedy = { next: 'Correct it and try again. The invitation has not been used.' };
  return { code: 'invalid_params', message, remedy };
}
