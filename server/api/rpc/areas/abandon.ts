import type { abandonMethods } from '../../../../shared/protocol/abandon';
import type { Call } from '../../../../shared/call';
import type { Params, Result } from '../../../../shared/protocol/methods';
import { abandonTask } from '../../../tasks/abandon';
import { FILES_NAMED } from '../../../tasks/uncommitted';
import { summarize } from '../../../tasks/summary';
import type { AreaHandlers } from '../dispatcher';

export const abandonHandlers: AreaHandlers<typeof abandonMethods> = (services) => {
  const abandon =
    (verb: 'reject' | 'close') =>
    async (params: Params<'lazy/tasks/close'>, call: Call): Promise<Result<'lazy/tasks/close'>> => {
      const { task, keptFiles, abortedMerge } = await abandonTask(services, verb, params, call);
      return {
        task: summarize(services.layout, task),
        keptFiles: keptFiles.slice(0, FILES_NAMED),
        abortedMerge,
      };
    };
  return { 'lazy/tasks/reject': abandon('reject'), 'lazy/tasks/close': abandon('close') };
};
