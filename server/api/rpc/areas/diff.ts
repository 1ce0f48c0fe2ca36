import { addAbortSignal } from 'node:stream';
import type { diffMethods } from '../../../../shared/protocol/diff';
import { listChangedFiles, openPatch } from '../../../review/diff';
import { findTask } from '../../../tasks/find-task';
import { FILES_NAMED, uncommittedFiles } from '../../../tasks/uncommitted';
import type { AreaHandlers } from '../dispatcher';

export const diffHandlers: AreaHandlers<typeof diffMethods> = (services, streams) => ({
  'lazy/diff/files': (params) => listChangedFiles(services, params),
  'lazy/diff/patch': async (params) => {
    const open = await openPatch(services, params);
    return streams.add((signal) => addAbortSignal(signal, open()));
  },
  'lazy/diff/uncommitted': async ({ task }) => {
    const files = await uncommittedFiles(services, findTask(services.store, task));
    return { files: files.slice(0, FILES_NAMED), total: files.length };
  },
});
