import { dirname } from 'node:path';
import type { setupMethods } from '../../../../shared/protocol/setup';
import { readPrompts } from '../../../home/prompt-list';
import { buildRunnerImage } from '../../../setup/build-image';
import { runDoctor } from '../../../setup/doctor';
import { lastReport } from '../../../setup/doctor-report';
import { detectProject, initProject } from '../../../setup/init';
import { changeSetting, viewConfig } from '../../../setup/settings';
import { authHandlers } from './auth';
import { findLeftovers, leftoverHandlers } from './leftovers';
import type { AreaHandlers } from '../dispatcher';

export const setupHandlers: AreaHandlers<typeof setupMethods> = (services) => ({
  'lazy/config/detect': () => detectProject(services),
  'lazy/config/init': (params) => initProject(services, params),
  'lazy/config/get': () => viewConfig(services.configFile),
  'lazy/config/set': async (params) => {
    const view = changeSetting(services, params);
    // Moves the dashboard if that was asked for.
    await services.web.origin();
    return view;
  },
  ...authHandlers(services),
  'lazy/system/doctor': async (params) => ({
    checks: await runDoctor(
      {
        ...services,
        forgeChecks: async (depth) =>
          (await import('../../../forge/on-demand')).forgeChecks(services, depth),
        findLeftovers: (kind) => findLeftovers(services, kind),
        checkProxy: async () => (await import('../../web/proxy-check')).checkProxy(services),
        describeProvider: async () =>
          (await import('../../../team/oidc/describe-provider')).describeProvider(
            services,
            (await services.web.address()).origin,
          ),
      },
      params,
    ),
  }),
  'lazy/system/lastDoctor': () => ({ report: lastReport(services.layout) }),
  'lazy/system/prompts': () => ({ prompts: readPrompts(dirname(services.supervisor)) }),
  ...leftoverHandlers(services),
  'lazy/system/build': (params, call) => buildRunnerImage(services, params, call),
});
