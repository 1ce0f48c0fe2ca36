import type { protectedMethods } from '../../../../shared/protocol/protected';
import { maintainedGroupsOf } from '../../../review/patterns/maintained';
import { decideProtected } from '../../../review/protected/decide';
import { listProtected } from '../../../review/protected/protected-files';
import { findTask } from '../../../tasks/find-task';
import type { AreaHandlers } from '../dispatcher';

export const protectedHandlers: AreaHandlers<typeof protectedMethods> = (services) => ({
  'lazy/protected/list': (params) => listProtected(services, params),
  'lazy/protected/decide': async ({ task: name, files, decision, head }, { actor, request }) => {
    const task = findTask(services.store, name);
    const all = await decideProtected(services, task, files, decision, actor, { head, request });
    return {
      undecided: all.filter((file) => file.decision === null).length,
      rejected: all.filter((file) => file.decision === 'rejected').length,
    };
  },
  'lazy/maintained/list': async ({ task }) => ({
    groups: await maintainedGroupsOf(services, findTask(services.store, task)),
  }),
});
