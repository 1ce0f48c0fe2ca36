import { randomBytes } from 'node:crypto';
import type { MemberId } from '../../shared/ids';
import type { Params, Result } from '../../shared/protocol/methods';
import { Refusal } from '../../shared/refusal';
import { hashOf, newSecret } from '../home/random-secret';
import type { Browser, SignInKind } from '../store/browser-table';
import type { Store } from '../store/store';
import { browserName } from './browser-name';

export const SESSION_MS = 30 * 24 * 60 * 60_000;
export const TICKET_MS = 15 * 60_000;
/** Use is recorded this coarsely, so that a page's many requests cost one write. */
const SEEN_EVERY_MS = 60_000;
const MAX_TICKETS = 1000;

interface Ticket {
  /** Null for the single user. */
  member: MemberId | null;
  expiry: number;
}

/** Who may use the dashboard: one-time tickets, and the browsers that have traded one in. */
export class SignIns {
  /** By their hashes, oldest first. */
  private readonly tickets = new Map<string, Ticket>();

  constructor(
    private readonly store: Store,
    private readonly now = Date.now,
  ) {}

  issueTicket(member: MemberId | null = null): string {
    const [oldest] = this.tickets.keys();
    if (oldest !== undefined && this.tickets.size >= MAX_TICKETS) this.tickets.delete(oldest);
    const ticket = newSecret();
    this.tickets.set(hashOf(ticket), { member, expiry: this.now() + TICKET_MS });
    return ticket;
  }

  /** Whom the ticket signs in, if it was good. It never is again. */
  spendTicket(ticket: string): Pick<Ticket, 'member'> | null {
    const hash = hashOf(ticket);
    const { member = null, expiry = 0 } = this.tickets.get(hash) ?? {};
    this.tickets.delete(hash);
    return this.now() < expiry && this.mayEnter(member) ? { member } : null;
  }

  /** Returns the new browser's secret, which is kept nowhere but in its cookie. `Team.admit` is for members. */
  admit(label: string, member: MemberId | null = null, kind: SignInKind = 'browser'): string {
    const secret = newSecret();
    const at = this.now();
    const id = randomBytes(4).toString('hex');
    const { browsers } = this.store;
    this.store.transaction(() => {
      for (const old of browsers.list()) if (!this.isLive(old)) browsers.remove(old.id);
      const name = kind === 'browser' ? browserName(label) : label;
      browsers.insert({ id, name, kind, member, createdAt: at, lastSeenAt: at }, hashOf(secret));
    });
    return secret;
  }

  /** The sign-in whose secret this is. Being recognised counts as use. */
  recognise(secret: string, kind: SignInKind = 'browser'): Browser | null {
    const browser = this.store.browsers.withSecret(hashOf(secret));
    if (browser?.kind !== kind || !this.isLive(browser)) return null;
    const at = this.now();
    if (at - browser.lastSeenAt >= SEEN_EVERY_MS) this.store.browsers.see(browser.id, at);
    return browser;
  }

  isSignedIn(id: string): boolean {
    const browser = this.store.browsers.get(id);
    return browser !== null && this.isLive(browser);
  }

  /** `only` confines it to one member's sign-ins. */
  list(current: string | undefined, only?: MemberId): Result<'lazy/dashboard/sessions'> {
    const sessions = this.live(only).map(({ id, name, member, createdAt, lastSeenAt }) => ({
      id,
      browser: name,
      createdAt: new Date(createdAt).toISOString(),
      lastSeenAt: new Date(lastSeenAt).toISOString(),
      isCurrent: id === current,
      ...(member !== null && { member: this.store.members.get(member)?.email }),
    }));
    return { sessions };
  }

  signOut(
    { id: named, all }: Params<'lazy/dashboard/signOut'>,
    current: string | undefined,
    only?: MemberId,
  ): Result<'lazy/dashboard/signOut'> {
    const id = named ?? current;
    const leaving = this.live(only).filter((browser) => all === true || browser.id === id);
    if (all === true) this.cancelTickets(only);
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

  signOutEveryone(): void {
    this.signOut({ all: true }, undefined);
  }

  private cancelTickets(only: MemberId | undefined): void {
    for (const [hash, { member }] of this.tickets)
      if (only === undefined || member === only) this.tickets.delete(hash);
  }

  private live(only: MemberId | undefined): Browser[] {
    return this.store.browsers
      .list()
      .filter((browser) => (only === undefined || browser.member === only) && this.isLive(browser));
  }

  private isLive({ lastSeenAt, member }: Browser): boolean {
    return this.now() - lastSeenAt < SESSION_MS && this.mayEnter(member);
  }

  /** In a team, nobody comes in as the single user. */
  private mayEnter(member: MemberId | null): boolean {
    const { members } = this.store;
    return member === null ? !members.isTeam() : members.active(member) !== null;
  }
}
