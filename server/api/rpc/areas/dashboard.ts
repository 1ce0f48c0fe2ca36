import type { Actor } from '../../../../shared/call';
import { signInLink } from '../../../../shared/dashboard-address';
import type { MemberId } from '../../../../shared/ids';
import type { dashboardMethods } from '../../../../shared/protocol/dashboard';
import { Refusal } from '../../../../shared/refusal';
import { earliestAdmin, memberNamed } from '../../../team/roster';
import type { AreaHandlers } from '../dispatcher';

export const dashboardHandlers: AreaHandlers<typeof dashboardMethods> = (services) => {
  const { web, signIns, team } = services;

  /** Whom a link signs in. Null is the single user. */
  function holderOf(actor: Actor, named: string | undefined): MemberId | null {
    const wanted = named === undefined ? undefined : memberNamed(services, named).id;
    if (actor.member === undefined)
      return wanted ?? (team.isEnabled ? earliestAdmin(services).id : null);
    if (wanted === undefined || wanted === actor.member) return actor.member;
    throw new Refusal('not_allowed', 'A member can sign in only as themselves.', {
      next: 'Ask for a link without naming anyone.',
      command: 'lazy dashboard',
    });
  }

  /** The member to whose sign-ins the caller is confined, if they are. */
  function confinedTo({ member }: Actor): MemberId | undefined {
    return member === undefined || team.current(member).role === 'admin' ? undefined : member;
  }

  return {
    'lazy/dashboard/link': async ({ path, as }, { actor }) => {
      const { origin } = await web.address();
      const holder = holderOf(actor, as);
      if (holder !== null && actor.member === undefined) {
        const details = { member: team.current(holder).email };
        team.record({ actor, action: 'lazy/dashboard/link', details });
      }
      return { url: signInLink(origin, signIns.issueTicket(holder), path) };
    },
    'lazy/dashboard/sessions': (_params, { actor }, peer) =>
      signIns.list(peer.browser, confinedTo(actor)),
    'lazy/dashboard/signOut': (params, { actor }, peer) =>
      signIns.signOut(params, peer.browser, confinedTo(actor)),
  };
};
