import { z } from 'zod';
import { ACTOR_KINDS } from '../call';
import { ROLES } from '../team';
import { cursor, method, nothing, page, PERSON, PERSON_OR_BUILDER, problem, time } from './method';

const role = z.enum(ROLES);

export const emailAddress = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s\p{C}@<>,;"]+@[^\s\p{C}@<>,;"]+$/u, 'must be an email address');

/** It goes into prompts and commit trailers, so it is one plain line. */
export const personName = z
  .string()
  .trim()
  .min(1, 'must not be blank')
  .max(100)
  .regex(/^[^\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}<>]*$/u, 'must be one line, without < or >');

/** An email address, or an id. */
const memberName = z.string().trim().min(1).max(254);

const member = z.object({
  id: z.string(),
  email: z.string(),
  name: z.string(),
  role,
  /** Null until their first sign-in. */
  joinedAt: time.nullable(),
  /** Null unless they have an invitation that still works. */
  invitedUntil: time.nullable(),
});
export type TeamMember = z.infer<typeof member>;

const invitation = z.object({ url: z.string(), expiresAt: time });

/** Why the link will not do for someone on another machine. */
const warning = problem.optional();

const auditEntry = z.object({
  id: z.number(),
  at: time,
  /** Null for someone who was not signed in. `human` is the server's terminal. */
  who: z
    .object({
      kind: z.enum(ACTOR_KINDS),
      name: z.string().nullable(),
      email: z.string().nullable(),
    })
    .nullable(),
  /** A method's name, that of a builder's tool, or `sign_in`. */
  action: z.string(),
  task: z.string().nullable(),
  /** `ok`, or the code of the refusal. */
  outcome: z.string(),
  details: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
});
export type TeamAuditEntry = z.infer<typeof auditEntry>;

export const teamMethods = {
  'lazy/team/enable': method({
    summary:
      "Makes the project a team's, and invites its first admin, who is git's identity by default. In a team it changes nothing, and `invitation` is null.",
    effect: 'write',
    callers: PERSON,
    role: 'server',
    hasSecretAnswer: true,
    params: z.object({ email: emailAddress.optional(), name: personName.optional() }),
    result: z.object({ member, invitation: invitation.nullable(), warning }),
  }),
  'lazy/team/me': method({
    summary: "Says whether the project is a team's, and which member asks.",
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: nothing,
    result: z.object({ isTeam: z.boolean(), member: member.nullable() }),
  }),
  'lazy/team/list': method({
    summary: 'Lists the members and those who are invited, the earliest first.',
    effect: 'read',
    callers: PERSON,
    params: nothing,
    result: z.object({ members: z.array(member) }),
  }),
  'lazy/team/invite': method({
    summary:
      'Gives a link that signs one person in, once, within 7 days. It replaces their earlier link. A new address is a `member` by default.',
    effect: 'write',
    callers: PERSON,
    role: 'admin',
    hasSecretAnswer: true,
    params: z.object({ email: emailAddress, role: role.optional(), name: personName.optional() }),
    result: z.object({ member, invitation, warning }),
  }),
  'lazy/team/role': method({
    summary: 'Changes the role of a member, who is named by email address or id.',
    effect: 'write',
    callers: PERSON,
    role: 'admin',
    params: z.object({ member: memberName, role }),
    result: z.object({ member }),
  }),
  'lazy/team/remove': method({
    summary: 'Removes a member, and ends their sign-ins, invitations and terminals at once.',
    effect: 'write',
    callers: PERSON,
    role: 'admin',
    params: z.object({ member: memberName }),
    result: z.object({ member }),
  }),
  'lazy/team/audit': method({
    summary: "Lists who did what in a team, the newest first: everyone's entries, or one member's.",
    effect: 'read',
    callers: PERSON,
    role: 'admin',
    params: z.object({
      member: memberName.optional(),
      limit: z.number().int().min(1).max(500).default(50),
      cursor: cursor.optional(),
    }),
    result: page(auditEntry),
  }),
};
