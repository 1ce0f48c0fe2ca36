import { z } from 'zod';
import { isDashboardPath } from '../dashboard-address';
import { method, nothing, PERSON, time } from './method';

const browserSession = z.object({
  id: z.string(),
  /** Such as "Firefox on Linux". */
  browser: z.string(),
  createdAt: time,
  lastSeenAt: time,
  /** Whether it is the browser that asks. */
  isCurrent: z.boolean(),
  /** In a team: the email address of the member whose sign-in it is. */
  member: z.string().optional(),
});

export const dashboardMethods = {
  'lazy/dashboard/link': method({
    summary: 'Gives a link that signs one browser in, within 15 minutes, and leads it to `path`.',
    // The answer to a write can be kept in the store, where no secret may go.
    effect: 'read',
    callers: PERSON,
    params: z.object({
      path: z
        .string()
        .max(2000)
        .refine(isDashboardPath, 'must be a path of the dashboard, such as "/tasks"')
        .default('/'),
      /** At the server of a team: the member to sign in, instead of the earliest admin. */
      as: z.string().trim().min(1).max(254).optional(),
    }),
    result: z.object({ url: z.string() }),
  }),
  'lazy/dashboard/sessions': method({
    summary:
      'Lists the browsers that are signed in, the last seen first. A member who is not an admin sees only their own.',
    effect: 'read',
    callers: PERSON,
    params: nothing,
    result: z.object({ sessions: z.array(browserSession) }),
  }),
  'lazy/dashboard/signOut': method({
    summary:
      'Signs out the browser `id`, or else the one that asks. `all` signs out every one, and cancels unused links.',
    effect: 'write',
    callers: PERSON,
    role: 'viewer',
    params: z.object({ id: z.string().min(1).max(255).optional(), all: z.boolean().optional() }),
    result: z.object({ signedOut: z.number() }),
  }),
};
