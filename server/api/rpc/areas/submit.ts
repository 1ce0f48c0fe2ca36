import type { submitMethods } from '../../../../shared/protocol/submit';
import { refreshRequest } from '../../../forge/follow/refresh';
import { summarize } from '../../../tasks/summary';
import type { AreaHandlers } from '../dispatcher';

export const submitHandlers: AreaHandlers<typeof submitMethods> = (services) => ({
  'lazy/forge/submitPreview': async (params, call) => {
    const { previewSubmit } = await import('../../../forge/on-demand');
    const { task, ...preview } = await previewSubmit(services, params.task, call.signal);
    return { task: summarize(services.layout, task), ...preview };
  },
  'lazy/forge/submit': async (params, call) => {
    const { submitTask } = await import('../../../forge/on-demand');
    const submitted = await submitTask(services, params, call);
    const task = summarize(services.layout, submitted.task);
    if (task.pullRequest === null) throw new Error(`Submitting ${task.code} opened no request.`);
    return { ...submitted, task, pullRequest: task.pullRequest };
  },
  'lazy/forge/refresh': async (params, call) =>
    summarize(services.layout, await refreshRequest(services, params, call)),
});
