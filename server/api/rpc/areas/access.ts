import type { accessMethods } from '../../../../shared/protocol/access';
import { clearanceOf } from '../../../../shared/protocol/method';
import { METHODS } from '../../../../shared/protocol/methods';
import { type Clearance, ROLES } from '../../../../shared/team';
import { clearanceProblem } from '../../../tasks/clearance';
import type { AreaHandlers } from '../dispatcher';

const CLEARANCES: readonly Clearance[] = ['server', ...ROLES];

export const accessHandlers: AreaHandlers<typeof accessMethods> = ({ store }) => ({
  'lazy/access/refusals': (_params, { actor }) => {
    const roles: Record<string, string> = {};
    const methods: Record<string, string> = {};
    for (const needed of CLEARANCES) {
      const problem = clearanceProblem(store, actor, needed, 'This');
      if (problem !== null) roles[needed] = problem.message;
    }
    for (const [name, declaration] of Object.entries(METHODS)) {
      const reason = roles[clearanceOf(declaration)];
      if (reason !== undefined) methods[name] = reason;
    }
    return { methods, roles };
  },
});
