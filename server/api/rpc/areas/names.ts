import type { nameMethods } from '../../../../shared/protocol/names';
import { resolveNames } from '../../../knowledge/resolve-names';
import type { AreaHandlers } from '../dispatcher';

export const nameHandlers: AreaHandlers<typeof nameMethods> = ({ store }) => ({
  'lazy/names/resolve': (params) => resolveNames(store, params),
});
