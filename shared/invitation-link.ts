export const JOIN_PATH = '/join';

/** Takes a `JoinRequest` as JSON, and answers with a `JoinAnswer` or `{ error: Problem }`. */
export const JOIN_API_PATH = '/api/join';

export interface JoinRequest {
  code: string;
  /** The member's own. Without one, they keep the name that they have. */
  name?: string;
  /** What this sign-in is listed as, such as "CLI on laptop". */
  client?: string;
}

export interface JoinAnswer {
  /** For `Authorization: Bearer` on /rpc. */
  token: string;
  member: { id: string; email: string; name: string; role: string };
}

/** The code is in the fragment, which a browser sends to no proxy and so to no log. */
export function invitationLink(origin: string, code: string): string {
  return `${origin}${JOIN_PATH}#${code}`;
}

export function parseInvitationLink(link: string): { origin: string; code: string } | null {
  if (!URL.canParse(link)) return null;
  const { origin, pathname, hash } = new URL(link);
  return pathname === JOIN_PATH && hash.length > 1 ? { origin, code: hash.slice(1) } : null;
}
