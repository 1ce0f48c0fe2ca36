import { createHash, randomBytes } from 'node:crypto';
import type { Params, Result } from '../../shared/protocol/methods';
import { Refusal } from '../../shared/refusal';
import type { Browser } from '../store/browser-table';
import type { Store } from '../store/store';
import { browserName } from './browser-name';

export const SESSION_MS = 30 * 24 * 60 * 60_000;
export const TICKET_MS = 15 * 60_000;
/** Use is recorded this coarsely, so that a page's many requests cost one write. */
const SEEN_EVERY_MS = 60_000;
const MAX_TICKETS = 1000;

/** Who may use the dashboard: one-time tickets, and the browsers that have traded one in. */
export class SignIns {
  /** From a ticket's hash to its expiry, oldest first. */
  private readonly tickets = new Map<string, number>();

  constructor(
    private readonly store: Store,
    private readonly now = Date.now,
  ) {}

  issueTicket(): string {
    const [oldest] = this.tickets.keys();
    if (oldest !== undefined && this.tickets.size >= MAX_TICKETS) this.tickets.delete(oldest);
    const ticket = newSecret();
    this.tickets.set(hashOf(ticket), this.now() + TICKET_MS);
    return ticket;
  }

  /** Whether the ticket was good. It never is again. */
  spendTicket(ticket: string): boolean {
    const hash = hashOf(ticket);
    const expiry = this.tickets.get(hash) ?? 0;
    this.tickets.delete(hash);
    return this.now() < expiry;
  }

  /** Returns the new browser's secret, which is kept nowhere but in its cookie. */
  admit(userAgent: string): string {
    const secret = newSecret();
    const at = this.now();
    const id = randomBytes(4).toString('hex');
    const { browsers } = this.store;
    this.store.transaction(() => {
      for (const old of browsers.list()) if (!this.isLive(old)) browsers.remove(old.id);
      const name = browserName(userAgent);
      browsers.insert({ id, name, createdAt: at, lastSeenAt: at }, hashOf(secret));
    });
    return secret;
  }

  /** The id of the browser whose secret this is. Being recognised counts as use. */
  recognise(secret: string): string | null {
    const browser = this.store.browsers.withSecret(hashOf(secret));
    if (browser === null || !this.isLive(browser)) return null;
    const at = this.now();
    if (at - browser.lastSeenAt >= SEEN_EVERY_MS) this.store.browsers.see(browser.id, at);
    return browser.id;
  }

  isSignedIn(id: string): boolean {
    return this.live().some((browser) => browser.id === id);
  }

  list(current: string | undefined): Result<'lazy/dashboard/sessions'> {
    const sessions = this.live().map(({ id, name, createdAt, lastSeenAt }) => ({
      id,
      browser: name,
      createdAt: new Date(createdAt).toISOString(),
      lastSeenAt: new Date(lastSeenAt).toISOString(),
      isCurrent: id === current,
    }));
    return { sessions };
  }

  signOut(
    { id: named, all }: Params<'lazy/dashboard/signOut'>,
    current: string | undefined,
  ): Result<'lazy/dashboard/signOut'> {
    const id = named ?? current;
    const leaving = this.live().filter((browser) => all === true || browser.id === id);
    if (all === true) this.tickets.clear();
    else if (leaving.length === 0) {
      const message =
        id === undefined ? 'No browser was named.' : `No browser is signed in as "${id}".`;
      throw new Refusal('browser_not_found', message, {
        next: 'Name one of the browsers that are signed in.',
        command: 'lazy dashboard --sessions',
      });
    }
    this.store.transaction(() => {
      for (const browser of leaving) this.store.browsers.remove(browser.id);
    });
    return { signedOut: leaving.length };
  }

  private live(): Browser[] {
    return this.store.browsers.list().filter((browser) => this.isLive(browser));
  }

  private isLive({ lastSeenAt }: Browser): boolean {
    return this.now() - lastSeenAt < SESSION_MS;
  }
}

function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}
