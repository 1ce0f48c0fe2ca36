import type { envMethods } from '../../../../shared/protocol/env';
import {
  listVariables,
  setVariable,
  unsetVariable,
} from '../../../hands-on/variables/edit-variables';
import type { AreaHandlers } from '../dispatcher';

export const envHandlers: AreaHandlers<typeof envMethods> = (services) => ({
  'lazy/env/set': (params, { actor }) => setVariable(services, params, actor),
  'lazy/env/unset': (params, { actor }) => unsetVariable(services, params, actor),
  'lazy/env/list': (params) => listVariables(services, params),
});
