import type { projectSettingMethods } from '../../../../shared/protocol/project-settings';
import { listProjectSettings, saveProjectSetting } from '../../../setup/project-settings';
import type { AreaHandlers } from '../dispatcher';

export const projectSettingHandlers: AreaHandlers<typeof projectSettingMethods> = (services) => ({
  'lazy/settings/list': (_, call) => listProjectSettings(services, call.actor),
  'lazy/settings/save': (params, call) => saveProjectSetting(services, params, call),
});
