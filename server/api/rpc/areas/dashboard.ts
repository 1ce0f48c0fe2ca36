import { signInLink } from '../../../../shared/dashboard-address';
import type { dashboardMethods } from '../../../../shared/protocol/dashboard';
import type { AreaHandlers } from '../dispatcher';

export const dashboardHandlers: AreaHandlers<typeof dashboardMethods> = ({ web, signIns }) => ({
  'lazy/dashboard/link': async ({ path }) => {
    const { origin } = await web.address();
    return { url: signInLink(origin, signIns.issueTicket(), path) };
  },
  'lazy/dashboard/sessions': (_params, _call, peer) => signIns.list(peer.browser),
  'lazy/dashboard/signOut': (params, _call, peer) => signIns.signOut(params, peer.browser),
});
