import type { diffMethods } from '../../../../shared/protocol/diff';
import { listHunks, openContents } from '../../../review/diff/one-file';
import { markReviewed } from '../../../review/diff/review-mark';
import { listChangedFiles, openPatch } from '../../../review/diff/whole-change';
import { findTask } from '../../../tasks/find-task';
import { FILES_NAMED, uncommittedFiles } from '../../../tasks/uncommitted';
import type { AreaHandlers } from '../dispatcher';

export const diffHandlers: AreaHandlers<typeof diffMethods> = (services, streams) => ({
  'lazy/diff/files': (params, call) => listChangedFiles(services, params, call),
  'lazy/diff/hunks': (params, call) => listHunks(services, params, call),
  'lazy/diff/contents': async (params, call) => {
    const { read, ...contents } = await openContents(services, params, call);
    return { ...streams.add(read), ...contents };
  },
  'lazy/diff/patch': async (params, call) => streams.add(await openPatch(services, params, call)),
  'lazy/diff/mark': (params, call) => markReviewed(services, params, call),
  'lazy/diff/uncommitted': async ({ task }) => {
    const files = await uncommittedFiles(services, findTask(services.store, task));
    return { files: files.slice(0, FILES_NAMED), total: files.length };
  },
});
