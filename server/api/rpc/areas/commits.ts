import type { commitMethods } from '../../../../shared/protocol/commits';
import { commitEdits } from '../../../hands-on/commits/commit-edits';
import { summarize } from '../../../tasks/summary';
import { FILES_NAMED } from '../../../tasks/uncommitted';
import type { AreaHandlers } from '../dispatcher';

export const commitHandlers: AreaHandlers<typeof commitMethods> = (services) => ({
  'lazy/tasks/commit': async (params, call) => {
    const { task, commit, turn, files, skipped } = await commitEdits(services, params, call);
    return {
      task: summarize(services.layout, task),
      commit,
      turn,
      fileCount: files.length,
      files: files.slice(0, FILES_NAMED),
      skipped: skipped.slice(0, FILES_NAMED),
    };
  },
});
