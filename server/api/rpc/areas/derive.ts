import type { deriveMethods } from '../../../../shared/protocol/derive';
import { cloneTask } from '../../../merge/derive/clone';
import { redoTask } from '../../../merge/derive/redo';
import { reworkTask } from '../../../merge/derive/rework';
import { summarize } from '../../../tasks/summary';
import { changeTags } from '../../../tasks/tags';
import { FILES_NAMED } from '../../../tasks/uncommitted';
import type { AreaHandlers } from '../dispatcher';

export const deriveHandlers: AreaHandlers<typeof deriveMethods> = (services) => {
  const { store, layout } = services;
  return {
    'lazy/tasks/clone': async (params, call) =>
      summarize(layout, await cloneTask(services, params, call)),
    'lazy/tasks/redo': async (params, call) => {
      const { task, replaced, keptFiles } = await redoTask(services, params, call);
      return {
        task: summarize(layout, task),
        replaced: summarize(layout, replaced),
        keptFiles: keptFiles.slice(0, FILES_NAMED),
      };
    },
    'lazy/tasks/rework': async (params, call) =>
      summarize(layout, await reworkTask(services, params, call)),
    'lazy/tasks/link': async (params, call) => {
      const { linkTask } = await import('../../../forge/on-demand');
      return summarize(layout, await linkTask(services, params, call));
    },
    'lazy/tags/add': (params, call) => summarize(layout, changeTags(store, 'add', params, call)),
    'lazy/tags/remove': (params, call) =>
      summarize(layout, changeTags(store, 'remove', params, call)),
    'lazy/tags/list': () => ({ tags: store.tags.counts() }),
  };
};
