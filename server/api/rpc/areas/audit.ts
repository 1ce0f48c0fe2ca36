import type { auditMethods } from '../../../../shared/protocol/audit';
import { describeLatency, listAudit, listDenials } from '../../../usage/audit/read-audit';
import type { AreaHandlers } from '../dispatcher';

export const auditHandlers: AreaHandlers<typeof auditMethods> = (services) => ({
  'lazy/stats/audit': (params) => listAudit(services, params),
  'lazy/stats/latency': (params) => describeLatency(services, params),
  'lazy/denials/list': (params) => listDenials(services, params),
});
