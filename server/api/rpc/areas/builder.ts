import type { builderMethods } from '../../../../shared/protocol/builder';
import { planBuilder } from '../../../hands-on/builder/plan';
import { describePlan } from '../../../hands-on/builder/posture';
import { prepareBuilder } from '../../../hands-on/builder/sit';
import type { AreaHandlers } from '../dispatcher';

export const builderHandlers: AreaHandlers<typeof builderMethods> = (services) => {
  const { terminals, layout, web } = services;
  const dashboardUrl = (): Promise<string | null> => web.origin();
  return {
    'lazy/builder/plan': async (wish, call) => {
      await terminals.buildersRecovered();
      return describePlan(layout, planBuilder(services, wish, call.actor));
    },
    'lazy/builder/open': async ({ size, ...wish }, call, peer) => {
      const terminal = await terminals.startBuilder(size, call, (own) =>
        prepareBuilder({ ...services, dashboardUrl }, wish, own),
      );
      terminal.onClose(peer.onClose(() => void terminals.close(terminal)));
      return { id: terminal.view.id };
    },
  };
};
