import type { MemberId, ProjectId } from '../../../shared/ids';
import { SESSION_MS, type SignIns } from '../../setup/sign-ins';

export interface Session {
  browser: string;
  /** Null for the single user. */
  member: MemberId | null;
  secret: string;
}

/** One project's cookie. Its name holds the project's id, because cookies ignore ports. */
export class SessionCookie {
  private readonly prefix: string;

  constructor(
    project: ProjectId,
    private readonly signIns: SignIns,
  ) {
    this.prefix = `lazy-${project}=`;
  }

  /** Tries each cookie of the name, since a subdomain can plant one in front of the real one. */
  sessionIn(header: string | undefined): Session | null {
    for (const cookie of header?.split(/; */) ?? []) {
      if (!cookie.startsWith(this.prefix)) continue;
      const secret = cookie.slice(this.prefix.length);
      const browser = this.signIns.recognise(secret);
      if (browser !== null) return { browser: browser.id, member: browser.member, secret };
    }
    return null;
  }

  /** With no `Domain`, so that no subdomain is sent it. */
  header(secret: string, origin: string): string {
    const secure = origin.startsWith('https:') ? '; Secure' : '';
    return `${this.prefix}${secret}; Max-Age=${SESSION_MS / 1000}; Path=/; HttpOnly; SameSite=Strict${secure}`;
  }
}
