import { DASHBOARD_HOSTNAME } from '../../../shared/dashboard-address';

const DASHBOARD_HOST = new RegExp(`\r\nhost: *${DASHBOARD_HOSTNAME.replace('.', '\\.')}[:\r]`, 'i');
/** More than the longest match, which may lie across two pieces. */
const KEPT_CHARACTERS = 64;

/**
 * Cookies ignore ports, so a page could send a browser to the dashboard's name on a raw port, and
 * its server would be handed the dashboard's cookie. A browser sends `Host` before `Cookie`, and
 * keeps a connection to one host, so the first head decides and no byte has to be held back.
 */
export class CookieGuard {
  /** Null once the connection is known to be harmless. */
  private tail: string | null = '';

  /** Takes each piece that the client sends. After a false, the connection has to be cut. */
  allows(piece: Buffer): boolean {
    if (this.tail === null) return true;
    const text = this.tail + piece.toString('latin1');
    const end = text.indexOf('\r\n\r\n');
    if (DASHBOARD_HOST.test(end === -1 ? text : text.slice(0, end + 2))) return false;
    const mayBeHead = end === -1 && !text.includes('\0');
    this.tail = mayBeHead ? text.slice(-KEPT_CHARACTERS) : null;
    return true;
  }
}
