import type { mergeMethods } from '../../../../shared/protocol/merge';
import type { Result } from '../../../../shared/protocol/methods';
import { type Accepted, acceptTask } from '../../../merge/accept/accept';
import { acceptBatch } from '../../../merge/accept/accept-batch';
import { listGates, previewMessage } from '../../../merge/accept/accept-preview';
import { lastCheckOf } from '../../../merge/check/check-failure';
import { sendCheckFailure } from '../../../merge/check/send-failure';
import { listQueue, removeFromQueue } from '../../../merge/accept/merge-queue';
import { findTask } from '../../../tasks/find-task';
import { summarize } from '../../../tasks/summary';
import type { AreaHandlers } from '../dispatcher';

export const mergeHandlers: AreaHandlers<typeof mergeMethods> = (services) => {
  const { store, layout } = services;
  const landing = ({ task, ...rest }: Accepted): Result<'lazy/merge/accept'> => ({
    task: summarize(layout, task),
    ...rest,
  });
  return {
    'lazy/merge/gates': (params, call) => listGates(services, params, call.actor),
    'lazy/merge/message': (params, call) => previewMessage(services, params, call.actor),
    'lazy/merge/accept': async (params, call) => landing(await acceptTask(services, params, call)),
    'lazy/merge/batch': async (params, call) => ({
      outcomes: (await acceptBatch(services, params, call)).map(({ landed, ...rest }) => ({
        ...rest,
        landed: landed === null ? null : landing(landed),
      })),
    }),
    'lazy/queue/list': async (params) => ({ entries: await listQueue(services, params.target) }),
    'lazy/queue/remove': async (params, call) =>
      summarize(layout, await removeFromQueue(services, params, call)),
    'lazy/checks/last': (params) => {
      const task = findTask(store, params.task);
      return { task: task.code, check: lastCheckOf(store, task) };
    },
    'lazy/checks/send': async (params, call) =>
      summarize(layout, await sendCheckFailure(services, params, call)),
  };
};
