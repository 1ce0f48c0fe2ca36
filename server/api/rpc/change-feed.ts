import { type Actor, reviewerOf } from '../../../shared/call';
import type { Role } from '../../../shared/team';
import type { Change } from '../../../shared/wire';
import type { Store } from '../../store/store';

/** The answers of these areas say what the caller may do. */
const DEPEND_ON_ROLE: readonly Change['area'][] = ['task', 'thread', 'terminal', 'service'];

/** Chooses the changes that one caller hears of. */
export class ChangeFeed {
  private role: Role | null;

  constructor(
    private readonly store: Store,
    private readonly actor: Actor,
  ) {
    this.role = this.roleNow();
  }

  filter(changes: readonly Change[]): Change[] {
    const own = reviewerOf(this.actor);
    const told = changes.filter(({ reviewer }) => reviewer === undefined || reviewer === own);
    if (!changes.some(({ area }) => area === 'team')) return told;
    const before = this.role;
    this.role = this.roleNow();
    if (this.role === before || this.role === null) return told;
    return [...told, ...DEPEND_ON_ROLE.map((area) => ({ area, task: null }))];
  }

  private roleNow(): Role | null {
    const { member } = this.actor;
    return member === undefined ? null : (this.store.members.active(member)?.role ?? null);
  }
}
