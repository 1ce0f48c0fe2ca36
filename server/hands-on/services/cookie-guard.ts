import { DASHBOARD_HOSTNAME } from '../../../shared/dashboard-address';

const DASHBOARD_HOST = new RegExp(`\r\nhost: *${DASHBOARD_HOSTNAME.replace('.', '\\.')}[:\r]`, 'i');
/** Any project's. */
const DASHBOARD_COOKIE = /[:;] ?lazy-[0-9a-f]{12}=/;
/** More than the longest match, which may lie across two pieces. */
const KEPT_CHARACTERS = 64;

/**
 * Cookies ignore ports, so a page could send a browser to the dashboard's name on a raw port, and
 * its server would be handed the dashboard's cookie. A browser sends `Host` before `Cookie`, and
 * keeps a connection to one host, so the first head decides. `dashboard_url` can give a dashboard
 * any other name, `localhost` too, so the cookie is also looked for, in every request. Its name
 * comes before its value, and no byte has to be held back.
 */
export class CookieGuard {
  private phase: 'first_head' | 'http' | 'binary' = 'first_head';
  private tail = '';

  /** Takes each piece that the client sends. After a false, the connection has to be cut. */
  allows(piece: Buffer): boolean {
    if (this.phase === 'binary') return true;
    const text = this.tail + piece.toString('latin1');
    this.tail = text.slice(-KEPT_CHARACTERS);
    if (this.phase === 'first_head') {
      const end = text.indexOf('\r\n\r\n');
      if (DASHBOARD_HOST.test(end === -1 ? text : text.slice(0, end + 2))) return false;
      if (end !== -1) this.phase = 'http';
      else if (text.includes('\0')) this.phase = 'binary';
    }
    return !DASHBOARD_COOKIE.test(text);
  }
}
