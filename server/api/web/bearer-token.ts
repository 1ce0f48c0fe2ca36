import type { SignIns } from '../../setup/sign-ins';
import type { Session } from './session-cookie';

/** The sign-in of a member's CLI or editor, from its `Authorization` header. */
export function bearerSession(signIns: SignIns, header: string | undefined): Session | null {
  const secret = /^Bearer +(\S+)$/i.exec(header ?? '')?.[1];
  if (secret === undefined) return null;
  const client = signIns.recognise(secret, 'client');
  return client && { browser: client.id, member: client.member, secret };
}
