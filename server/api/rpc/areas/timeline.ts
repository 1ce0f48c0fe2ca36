import type { timelineMethods } from '../../../../shared/protocol/timeline';
import { listChunks } from '../../../review/timeline/chunks';
import { sinceLastLook } from '../../../review/timeline/since';
import type { AreaHandlers } from '../dispatcher';

export const timelineHandlers: AreaHandlers<typeof timelineMethods> = (services) => ({
  'lazy/timeline/chunks': (params) => listChunks(services.store, params),
  'lazy/timeline/since': (params, call) => sinceLastLook(services, params, call),
});
