import type { Call } from '../../../shared/call';
import type { ConfigFile } from '../../config/config-file';
import type { Task } from '../../store/task-table';
import { afterHooks } from '../../turns/commit-work';
import { showHead } from '../../turns/git-view';
import type { OutputLogs } from '../../turns/output-log';
import { progressTo } from '../../turns/turn-context';
import { openWorkplace, type WorkplaceCollaborators } from '../../turns/workplace';
import type { CommitRequest } from '../../workspace/workspace';

export interface HookCollaborators extends WorkplaceCollaborators {
  configFile: ConfigFile;
  outputLogs: OutputLogs;
}

/** The request as the repository's hooks leave it. They run where the agent does. */
export async function throughHooks(
  collaborators: HookCollaborators,
  task: Task,
  request: CommitRequest,
  call: Call,
): Promise<CommitRequest> {
  const { configFile, environments, workspaceOf, outputLogs } = collaborators;
  const config = configFile.require();
  const workspace = workspaceOf(task);
  if (!config.git.run_hooks || !(await workspace.hasCommitHooks())) return request;
  // No container is started for a commit that would be refused.
  await environments.whilePaused(task.id, () => workspace.previewCommit(request));

  const { signal } = call;
  const output = outputLogs.writer(task.id);
  try {
    const progress = progressTo(call, output);
    // Opening it afresh under changed settings would replace a container that a terminal is using.
    const joined = environments.isHeld(task.id) ? environments.join(task.id, signal) : null;
    const { environment, release } = await (joined ??
      openWorkplace(collaborators, { task, plan: { config }, signal, progress }));
    try {
      const workplace = { environment, workspace };
      await showHead(workplace, await workspace.branchHead(), signal);
      progress({ kind: 'step', step: 'hooks', message: "Running the repository's commit hooks" });
      const site = { task: task.id, workplace, output, signal, touch: () => undefined };
      return await afterHooks(collaborators, site, request);
    } finally {
      release();
    }
  } finally {
    output.close();
  }
}
