import type { reportMethods } from '../../../../shared/protocol/reports';
import { regionsOf } from '../../../review/reports/regions';
import { latestReport, listReports } from '../../../review/reports/reports';
import { findTask } from '../../../tasks/find-task';
import type { AreaHandlers } from '../dispatcher';

export const reportHandlers: AreaHandlers<typeof reportMethods> = (services) => ({
  'lazy/reports/get': ({ task }) => ({
    report: latestReport(services.store, findTask(services.store, task)),
  }),
  'lazy/reports/list': ({ task, cursor }) =>
    listReports(services.store, findTask(services.store, task), cursor),
  'lazy/reports/regions': async ({ task }) => ({
    regions: await regionsOf(services, findTask(services.store, task)),
  }),
});
