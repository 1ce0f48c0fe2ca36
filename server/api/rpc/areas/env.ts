import type { envMethods } from '../../../../shared/protocol/env';
import {
  listVariables,
  setVariable,
  unsetVariable,
} from '../../../hands-on/variables/edit-variables';
import type { AreaHandlers } from '../dispatcher';

export const envHandlers: AreaHandlers<typeof envMethods> = (services) => ({
  'lazy/env/set': (params) => setVariable(services, params),
  'lazy/env/unset': (params) => unsetVariable(services, params),
  'lazy/env/list': (params) => listVariables(services, params),
});
