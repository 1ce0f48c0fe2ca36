import type { choiceMethods } from '../../../../shared/protocol/choices';
import { listAgents, listBranches } from '../../../tasks/choices';
import type { AreaHandlers } from '../dispatcher';

export const choiceHandlers: AreaHandlers<typeof choiceMethods> = (services) => ({
  'lazy/branches/list': () => listBranches(services),
  'lazy/agents/list': () => listAgents(services),
});
