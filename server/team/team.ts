import type { Actor } from '../../shared/call';
import type { MemberId } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import type { Log } from '../home/log';
import type { SignInKind } from '../store/browser-table';
import type { Member } from '../store/member-table';
import type { Store } from '../store/store';
import type { AuditDetails } from '../store/team-audit-table';

/** Anyone who can reach the port can fail to sign in, so that must not fill the disk. */
const STRANGERS_KEPT = 1000;
const REFUSALS_A_MINUTE = 60;

export interface Admitter {
  admit(label: string, member: MemberId, kind: SignInKind): string;
}

export interface Arrival {
  kind: SignInKind;
  /** A browser's User-Agent, or what a client calls itself. */
  label: string;
  /** How they proved who they are, such as `invitation`. */
  by: string;
  /** The name that they go by from now on. */
  name?: string | undefined;
}

export interface Happening {
  /** Null for someone who is not signed in. */
  actor: Actor | null;
  action: string;
  task?: string | null;
  /** The code of the refusal, if there was one. */
  outcome?: string;
  /** Never a secret, or anything that someone wrote. */
  details?: AuditDetails;
}

export function actorOf({ id, name }: Member): Actor {
  return { kind: 'member', name, member: id };
}

/** What the rest of the daemon needs of a team: its members' sign-ins, its audit log, and removals. */
export class Team {
  private readonly removalListeners = new Set<(member: MemberId) => void | Promise<void>>();
  private refusals = { minute: 0, counts: new Map<string, number>() };

  constructor(
    private readonly store: Store,
    private readonly signIns: Admitter,
    private readonly log: Pick<Log, 'error'>,
    readonly now = Date.now,
  ) {}

  get isEnabled(): boolean {
    return this.store.members.isTeam();
  }

  /** The member as they are now. Refuses one who has been removed. */
  current(id: MemberId): Member {
    const member = this.store.members.active(id);
    if (member !== null) return member;
    throw new Refusal('not_signed_in', 'You are no longer a member of this team.', {
      next: 'Ask one of its admins for an invitation.',
    });
  }

  /** Signs a member in. Returns the cookie's value or the bearer token, which is kept nowhere. */
  admit(id: MemberId, { kind, label, by, name }: Arrival): string {
    const { store } = this;
    return store.transaction(() => {
      const before = this.current(id);
      // The admin who invited them has seen the link, and must not get in as them with it later.
      if (before.joinedAt === null) store.invitations.remove(id);
      store.members.join(id, name ?? before.name, this.now());
      this.record({ actor: actorOf(this.current(id)), action: 'sign_in', details: { by, kind } });
      return this.signIns.admit(label, id, kind);
    });
  }

  recordFailedSignIn(outcome: string, details: AuditDetails): void {
    this.record({ actor: null, action: 'sign_in', outcome, details });
  }

  /** Adds to the audit log. Outside a team there is none. */
  record({ actor, action, task = null, outcome = 'ok', details = {} }: Happening): void {
    if (!this.isEnabled || (outcome !== 'ok' && this.isFlooding(actor))) return;
    const { teamAudit } = this.store;
    this.store.transaction(() => {
      teamAudit.insert({ at: this.now(), actor, action, task, outcome, details });
      if (actor === null) teamAudit.trimStrangers(STRANGERS_KEPT);
    });
  }

  /** Called once a removal is stored, to end whatever the member still has. */
  onRemoved(listener: (member: MemberId) => void | Promise<void>): () => void {
    this.removalListeners.add(listener);
    return () => this.removalListeners.delete(listener);
  }

  /** One listener's failure keeps no other from ending its part. */
  async announceRemoval(member: MemberId): Promise<void> {
    const endings = [...this.removalListeners].map(async (listener) => {
      try {
        await listener(member);
      } catch (error) {
        this.log.error('Something of a removed member could not be ended', error);
      }
    });
    await Promise.all(endings);
  }

  private isFlooding(actor: Actor | null): boolean {
    const minute = Math.floor(this.now() / 60_000);
    if (this.refusals.minute !== minute) this.refusals = { minute, counts: new Map() };
    const who = actor?.member ?? actor?.kind ?? '';
    const count = (this.refusals.counts.get(who) ?? 0) + 1;
    this.refusals.counts.set(who, count);
    return count > REFUSALS_A_MINUTE;
  }
}
